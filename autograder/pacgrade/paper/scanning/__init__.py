"""From files of pictures to placed pages. Only this folder needs the `scan` extra."""
