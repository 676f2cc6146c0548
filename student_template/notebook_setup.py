# @title Set-up: run this cell once. It unpacks the public checks.
if __name__ == "__main__":
    import base64
    import pathlib
    import sys
    import tempfile

    _runtime = pathlib.Path(tempfile.mkdtemp(prefix="kit-"), "runtime.zip")
    _runtime.write_bytes(base64.b64decode("<< runtime >>"))
    sys.path.insert(0, str(_runtime))
    from kit_runtime.kit.live import set_up as _set_up

    grader, plot_answer = _set_up(str(_runtime), "<< tests >>", globals())
else:
    # In grading, checks and plots do nothing.
    def plot_answer(*args, **kwargs):
        pass

    class grader:
        check = check_all = plot_answer
