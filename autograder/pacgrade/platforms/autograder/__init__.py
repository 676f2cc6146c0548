"""What runs from autograder.zip: under Gradescope (`gradescope`) and under `otter run` (`plugin`)."""
