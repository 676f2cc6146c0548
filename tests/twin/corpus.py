"""Answers as students write them. Each sets `got`. All were written for these tests."""

from typing import NamedTuple

HELPERS = {
    "helper.py": "size = 3\ndef twice(n): return 2 * n\nif __name__ == '__main__':\n    ran = 10\n",
    "modern.py": 'row = {"n": 7}\ntext = f"{row["n"]}"\n',
    "yaml.py": "mine = 7\n",  # a package of this name is installed here, and not in grading
}

# Notebooks, whose `got` must be what a real kernel gives.
NOTEBOOKS = {
    "time a cell": ["%%time\nx = 3\ngot = x + 1"],
    "time an indented cell": ["%%time\n  x = 3\n  got = x + 1"],
    "time after blank lines": ["\n\n%%time\ngot = 4"],
    "time a line": ["%time got = 2 + 2"],
    "time without its sign": ["time got = 2 + 2"],
    "assign what is timed": ["def f(): return 1, 5", "x, y = %time f()\ngot = %time x + y"],
    "assign to an item": ["d = {}\nd['k'] = %time 7 % 4\ngot = d['k']"],
    "time in a function": ["def f(n):\n    r = %time n * 2\n    return r\ngot = f(4)"],
    "time in a loop": ["got = 0\nfor i in range(3):\n    %time got += i"],
    "timeit's assignments do not last": ["got = 1", "%%timeit -n 1 -r 1\ngot = 2"],
    "nor on one line": ["got = 1\n%timeit -n1 -r1 got = 2"],
    "timeit's effects last": ["xs = []", "%%timeit -n1 -r1 k = 5\nxs.append(k)", "got = sum(xs)"],
    "timeit's result": ["t = %timeit -o -q -n1 -r1 1 + 1\ngot = int(t.best < 99)"],
    "capture": ["%%capture out\nprint(1)\ngot = 6", "out.show()"],
    "captured output": ["%%capture out\nprint(41)", "got = int(out.stdout) + 1"],
    "two cell magics": ["%%capture\n%%time\ngot = 6"],
    "prun": ["%%prun -q\ngot = 8"],
    "writefile": ["%%writefile m1.py\nn = 2", "%%writefile -a m1.py\nn += 1", "import m1\ngot = m1.n"],
    "write data": ["%%file 'some rows.txt'\n1\n2", "got = len(open('some rows.txt').read())"],
    "write a module by hand": ["with open('m2.py', 'w') as f: f.write('n = 9')", "from m2 import n as got"],
    "run": ["%run helper.py", "got = twice(size) + ran"],
    "run without the suffix": ["%run ./helper\ngot = size"],
    "run in our names": ["%%writefile m3.py\ngot = x + 1", "x = 4\n%run -i m3.py"],
    "env": ["%env SIZE=12\nimport os\ngot = int(os.environ['SIZE'])"],
    "harmless magics": ["%load_ext autoreload\n%precision 3\n%who\nlen?\ngot = 1"],
    "other languages": ["got = 1", "%%html\n<b>got = 2</b>", "%%markdown\ngot = 3"],
    "get_ipython": ["got = int(get_ipython() is not None)\nget_ipython().run_line_magic('precision', '3')"],
    "get_ipython, imported": ["from IPython import get_ipython\nget_ipython().run_cell_magic('time', '', 'got = 5')"],
    "the last outputs": ["1 + 1", "x = 5\nx * 2", "None", "99;", "y = 1; 3", "got = 100 * ___ + 10 * __ + _"],
    "numbered outputs": ["7", "", "8", "got = Out[1] * _2"],
    "our own underscore": ["for _ in range(4): pass", "50", "got = _"],
    "a timed output": ["%%time\n6 * 7", "got = _"],
    "await": ["import asyncio\nasync def f(n):\n    await asyncio.sleep(0.001)\n    return n", "got = await f(3)"],
    "await many": [
        "import asyncio\nawait asyncio.gather(asyncio.to_thread(int, 2), asyncio.sleep(0, 3))",
        "got = sum(_)",
    ],
    "await in a loop": ["async def f():\n    yield 4", "async for got in f():\n    pass"],
    "pasted prompts": [">>> def f(n):\n...     return n + 1\n...\n>>> got = f(1)"],
    "pasted IPython prompts": ["In [3]: def f(n):\n   ...:     return n + 1\n   ...: got = f(2)"],
    "an indented cell": ["    x = 2\n    got = x"],
    "a remainder is no magic": ["k = 4\ngot = (7\n%k)"],
    "a magic in a string": ['got = len("""\n%time x\n!y\n""")'],
    "prompts further down": ["x = 1\ny = 2\n>>> for i in range(3):\n...     x += y\n>>> x\n7\n>>> got = x"],
    "display": ["from IPython.display import *\ndef f():\n    display(Math('x'), HTML('y'))\n    return 2\ngot = f()"],
    "display by module": ["from IPython import display\ndisplay.clear_output(wait=True)\ngot = 1"],
    "a progress bar": ["from tqdm import tqdm, trange\ngot = sum(tqdm(range(4), desc='a')) + len(trange(3))"],
    "a bar by hand": [
        "from tqdm import tqdm\nwith tqdm(total=3) as b:\n    b.update(2); b.set_postfix(a=1)\n    got = b.n"
    ],
    "names from __main__": [
        "import timeit\ndef f(): pass\ntimeit.timeit('f()', 'from __main__ import f', number=1)\ngot = 1"
    ],
    "pylab": ["%pylab agg", "got = int(sum([[1, 2], [3, 4]]) + np.sqrt(4))"],  # last: it is slow to undo
}


class Case(NamedTuple):
    code: str
    expected: int | str = 7  # the value of `got`, or the verdict
    says: str = ""


_FORBIDDEN = "cannot start a process, use the network, or use files outside"
_LOOP = "for i in range(10**12):\n    "
_STOPPED = "this statement did not finish"

# Scripts, on which the kit's check and grading must agree.
SCRIPTS = {
    "tqdm.auto": Case("from tqdm.auto import tqdm\nimport tqdm.notebook as n\ngot = max(tqdm(n.trange(8)))"),
    "a package that grading lacks": Case("import jinja2\ngot = len(jinja2.__name__)", "error", "Grading has only"),
    "loaded by name": Case("import importlib\ngot = importlib.import_module('rich')", "error", "Grading has only"),
    "looked for": Case("import importlib.util as u\ngot = 0 if u.find_spec('rich') else 7"),
    "tried for": Case("try:\n    import rich\n    got = 0\nexcept ImportError:\n    got = 7"),
    "pacgrade itself": Case("from pacgrade import __version__ as got", "error", "Grading has only"),
    "a package that the assignment adds": Case("import mdurl\ngot = len(mdurl.encode('a bcd'))"),
    "a helper named as a package": Case("from yaml import mine as got"),
    "a pool of threads": Case(
        "from multiprocessing.pool import ThreadPool\nwith ThreadPool(2) as p: got = sum(p.map(abs, [3, -4]))"
    ),
    "an executor": Case("from concurrent.futures import *\ngot = ThreadPoolExecutor(1).submit(abs, -7).result()"),
    "a pool of processes": Case(
        "from multiprocessing import Pool\ngot = Pool(2).apply(abs, [-7])", "error", _FORBIDDEN
    ),
    "a process executor": Case("import concurrent.futures as c\ngot = c.ProcessPoolExecutor(1)", "error", _FORBIDDEN),
    "a lock, if there is one": Case(
        "import _multiprocessing as m\ntry: got = m.SemLock(1, 1, 1, '/lock', True) and 0\nexcept OSError: got = 7"
    ),
    "a subprocess": Case("import subprocess, sys\ngot = subprocess.call([sys.executable, '-V'])", "error", _FORBIDDEN),
    "harmless system calls": Case(
        "import mmap, os, signal\nos.umask(0o22), os.getgroups(), os.getresuid(), signal.sigpending()\n"
        "f = os.open('f', os.O_RDWR | os.O_CREAT)\n"
        "got = (os.umask(0o77), os.pwritev(f, [bytes(7)], 0), mmap.mmap(f, 7).flush(), os.getgroups())[1]"
    ),
    "other system calls": Case(
        "import fcntl, grp, os, pwd, select\nopen('f', 'w').close()\ngot = 0\n"
        "for call in ('os.getsid(0)', 'os.truncate(\"f\", 0)', 'os.sched_setaffinity(0, os.sched_getaffinity(0))',\n"
        "    'select.epoll()', 'fcntl.fcntl(os.pipe()[0], fcntl.F_SETFL, 0)', 'pwd.getpwuid(0)', 'grp.getgrgid(0)'):\n"
        "    try: eval(call)\n    except (OSError, KeyError): got += 1"
    ),
    "clearing the screen": Case("import os\ngot = (os.system('clear'), 7)[1]"),
    "a socket": Case("import socket\ngot = socket.socket().fileno()", "error", _FORBIDDEN),
    "a file elsewhere": Case("got = len(open(ELSEWHERE).read())", "error", _FORBIDDEN),
    "looking elsewhere": Case("import os\ngot = os.stat(ELSEWHERE).st_size", "error", _FORBIDDEN),
    "a module elsewhere": Case(
        "import sys\nsys.path.append(ELSEWHERE[:-10] + 'out/hw/students/ann')\nfrom check import __doc__ as got",
        "error",
        "Grading has only",
    ),
    "a module in a subfolder": Case(
        "import os, sys\nos.mkdir('lib')\nsys.path.append('lib')\n"
        "with open('lib/m.py', 'w') as f: f.write(f'got = len(open({ELSEWHERE!r}).read())')\nfrom m import got",
        "error",
        _FORBIDDEN,
    ),
    "moving a file elsewhere": Case(
        "import os\nopen('f', 'w').close()\ntry: got = os.rename('f', ELSEWHERE + '2')\nexcept OSError: got = 7"
    ),
    "a temporary file": Case("import tempfile\nwith tempfile.NamedTemporaryFile() as f: got = f.write(bytes(7))"),
    "a database in memory": Case("import sqlite3\ngot = sqlite3.connect(':memory:').execute('select 7').fetchone()[0]"),
    "a database in a file": Case("import sqlite3\ngot = sqlite3.connect('a.db').execute('create table t(a)')", "error"),
    "the free space": Case("import shutil\ngot = shutil.disk_usage('.').free", "error", _FORBIDDEN),
    "the user and the path": Case("import getpass, os\nos.environ['PATH'] += ':.'\ngot = len(getpass.getuser())"),
    "a locale": Case("import locale\ngot = locale.setlocale(locale.LC_ALL, 'C.UTF-8')", "error", "unsupported"),
    "a vast file": Case("got = open('big', 'wb').truncate(20 << 20)", "error", "too large"),
    "the environment": Case("import os\ngot = len(os.environ['PYTEST_CURRENT_TEST'])", "error", "KeyError"),
    "the number of cores": Case("import multiprocessing\ngot = multiprocessing.cpu_count() + 3"),
    "asyncio.run": Case("import asyncio\ngot = asyncio.run(asyncio.sleep(0.001, 7))"),
    "420 MB": Case("got = len(bytes(420 << 20)) // (60 << 20)"),
    "600 MB": Case("got = len(bytes(600 << 20))", "memory", "512 MB"),
    "600 MB in two steps": Case("x = bytes(300 << 20)\ngot = len(bytes(300 << 20))", "memory", "512 MB"),
    "a 3.12 f-string": Case(
        'def f(d):\n    print(f"{d["n"]:>{4}} {"\\n".join(d)}")\n    return d["n"]\ngot = f({"n": 7})'
    ),
    "one in a helper": Case("import modern\ngot = int(modern.text)"),
    "later mathematics": Case(
        "import math, itertools as i\ngot = int(math.sumprod(*i.batched([1, 2, 1, math.cbrt(27)], 2)))"
    ),
    "a type parameter": Case("def f[T](x: T): return x\ngot = f(7)", "error", "later Python than 3.10"),
    "except*": Case("try:\n    got = 7\nexcept* OSError:\n    pass", "invalid", "later Python than 3.10"),
    "a star in an index": Case("got = {(1, 2): 7}[*[1, 2]]", "invalid"),
    "exported by nbconvert": Case(
        "get_ipython().run_line_magic('matplotlib', 'inline')\n"
        "get_ipython().run_cell_magic('time', '', 'x = 1 / 0\\ndef f():\\n    return 7\\n')\n"
        "get_ipython().system('pip install x')\ngot = get_ipython().run_line_magic('time', 'f()')"
    ),
    "exported with an error": Case(
        "get_ipython().run_cell_magic('time', '', 'x = 1\\ngot = 1 / 0')", "error", "Line 3: Zero"
    ),
    "exported by Colab": Case(
        "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n# def f():\n#   return 3\n# \n\n"
        "# Commented out IPython magic to ensure Python compatibility.\n# %%writefile m.py\n# n = 4\n\n"
        "# Commented out IPython magic to ensure Python compatibility.\nimport m\n# %time got = f() + m.n\n"
        '"""Text"""\n# %time got = 0'
    ),
    "lines after Colab's comments": Case(
        "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n# x = 1\n\ngot = 1 / 0",
        "error",
        "Line 7: Zero",
    ),
    "a stopped count": Case(
        f"count = 0\n{_LOOP}count += 1\nshare = count / 8\ngot = int(share)", "timeout", f"Line 4: {_STOPPED}"
    ),
    "a stopped list": Case(f"xs = [0]\n{_LOOP}xs.sort()\ndef f(): return len(xs)\ngot = f()", "timeout", _STOPPED),
    "a stopped call": Case(f"xs = [0]\ndef f(out):\n  {_LOOP}out[0] = i\nf(xs)\ngot = xs[0]", "timeout", _STOPPED),
    "a loop that lacks a package": Case(
        "n = 0\nfor i in range(7):\n    n += 1\n    import rich\ngot = n + 0", "error", "rich"
    ),
    "what a stopped loop does not touch": Case(
        f"count, n, xs = 0, 3, [1]\n{_LOOP}count += n\ncount = 0\nfor i in range(3): count += i\n"
        "got = count + n + xs.count(1)"
    ),
    "a stopped call's cache": Case(
        "seen = {}\ndef f(n):\n    seen[n] = n\n    while n > 9: pass\n    return seen[n]\nf(10)\ngot = f(7)"
    ),
}
