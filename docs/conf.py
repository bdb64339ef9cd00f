"""The manual: Markdown pages, the written proofs, and the lessons and solutions, which it runs."""

import ast
import inspect
import re
import shutil
import textwrap
import warnings
from pathlib import Path

import cvxsvm
from cvxsvm import formulations
from cvxsvm.equivalence.display import as_latex, blackboard

DOCS = Path(__file__).parent
ROOT = DOCS.parent

project = html_title = "cvxsvm"
release = cvxsvm.__version__
language = "en_GB"

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx.ext.viewcode",
    "sphinx-mathjax-offline",  # ships MathJax and its fonts with the site
    "sphinx_gallery.gen_gallery",
]
exclude_patterns = ["_build"]
default_role = "literal"  # so that `name` in a lesson means the same here as in a notebook

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3

autodoc_default_options = {
    "members": True,
    "exclude-members": "set_fit_request, set_score_request",  # scikit-learn adds these
}
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "none"
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

sphinx_gallery_conf = {
    "examples_dirs": "../examples",
    "gallery_dirs": "lessons",
    "filename_pattern": r"\d\d_\w+\.py",
    "within_subsection_order": "FileNameSortKey",
    "run_stale_examples": True,
    "abort_on_example_error": True,
    "ignore_repr_types": r"matplotlib\.",
    "write_computation_times": False,
    "show_signature": False,
    "backreferences_dir": "lessons/backreferences",  # minigallery warns without one
}
suppress_warnings = ["sphinx_gallery.duplicate_filename"]  # a solution is named after its lesson
warnings.filterwarnings("error", category=cvxsvm.InaccurateWarning)

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_show_copyright = False

# What follows each folder's README on its page. The gallery alone would group by folder.
CONTENTS = {
    "lessons/index": """
The core
--------

.. minigallery:: ../examples/0[1-6]_*.py

Further topics
--------------

.. minigallery:: ../examples/0[7-9]_*.py ../examples/[1-9]*.py

The :doc:`worked solutions <solutions/index>` have pages of their own. You can also download
:download:`every notebook <lessons_jupyter.zip>`, with the solutions in a separate folder.

.. toctree::
   :hidden:
   :glob:

   [0-9]*
   solutions/index
""",
    "lessons/solutions/index": """
.. toctree::
   :titlesonly:
   :glob:

   [0-9]*
""",
}

DOLLARS = re.compile(
    r"""
    ^\.\.[ ].*(?:\n+[ ].*)* | `[^`]+`  # a directive with its body, or code: both stay as they are
    | ^(?P<indent>[ ]*)\$\$\n (?P<display>(?s:.+?)) \n[ ]*\$\$$
    | \$(?P<inline>[^$]+)\$ (?P<suffix>\w?)
    """,
    re.MULTILINE | re.VERBOSE,
)

# A row of a table of formulations starts with the form's name, as a link to its source file.
FORM_LINK = re.compile(r"\[`(\w+)`\]\(\.\./cvxsvm/formulations/\w+\.py\)")
FORM_TABLE = re.compile(rf"(?:^\| {FORM_LINK.pattern}.*\n)+", re.MULTILINE)
FORM_SECTION = """
### `{name}`

`````{{container}} formulation
````{{container}}
{summary}

$$
\\begin{{aligned}} {latex} \\end{{aligned}}
$$

{remarks}
````
```python
{code}
```
`````
"""


def copy_proofs(app):
    """Sphinx reads only below docs/, so bring the written proofs there."""
    shutil.rmtree(DOCS / "proofs", ignore_errors=True)
    (DOCS / "proofs").mkdir()
    for page in (ROOT / "proofs").glob("*.md"):
        shutil.copy2(page, DOCS / "proofs")


def link_within_site(app, name, source):
    """Links are written for the repository. Point those between folders at the site's pages."""
    for in_repository, on_site in [
        (r"\]\(\.\./proofs/(\w+\.md)", r"](/proofs/\1"),
        (r"\]\(\.\./docs/(\w+\.md)", r"](/\1"),
        (r"\]\(\.\./examples/README\.rst", "](/lessons/index.rst"),
        (r"\]\(\.\./examples/(\w+)\.py", r"](/lessons/\1.rst"),
    ]:
        source[0] = re.sub(in_repository, on_site, source[0])


def clear_lessons(app, config):
    """Every build runs the lessons afresh, and one that was renamed must not stay on the site."""
    shutil.rmtree(DOCS / "lessons", ignore_errors=True)


def list_lessons(app, name, source):
    """Replace the gallery's own lists with those of CONTENTS."""
    if name in CONTENTS:
        folder = ROOT / "examples" / Path(name).parent.relative_to("lessons")
        source[0] = (folder / "README.rst").read_text("utf-8") + CONTENTS[name]


def typeset_lessons(app, name, source):
    """A lesson writes mathematics between dollars, as a notebook does. Its page is reST."""

    def as_rest(match):
        if match["display"]:
            return f"{match['indent']}.. math::\n\n{textwrap.indent(match['display'], '   ')}"
        if match["inline"]:  # a role cannot touch a letter, as in "the $i$th"
            return f":math:`{match['inline']}`" + (match["suffix"] and rf"\ {match['suffix']}")
        return match[0]

    if name.startswith("lessons/"):
        source[0] = DOLLARS.sub(as_rest, source[0])


def keep_figures_apart(app, name, source):
    """The gallery stores a figure by its file's name, which a solution shares with its lesson.

    Sphinx's own directive gives each a name of its own.
    """
    if name.startswith("lessons/"):
        source[0] = re.sub(r" *:srcset: .*\n", "", source[0].replace(" image-sg::", " image::"))


def show_formulations(app, name, source):
    """Follow each table of formulations with a section for each row, and link the row to it."""

    def with_sections(table):
        sections = map(formulation_section, FORM_LINK.findall(table[0]))
        return FORM_LINK.sub(r"[`\1`](#\1)", table[0]) + "".join(sections)

    if name == "formulations":
        app.env.note_reread()  # the source may have changed though the page has not
        source[0] = FORM_TABLE.sub(with_sections, source[0])


def formulation_section(name):
    """A form's docstring with its problem typeset, and beside it the rest of its source."""
    function = getattr(formulations, name)
    code = inspect.getsource(function)
    docstring, lines = ast.parse(code).body[0].body[0], code.splitlines()
    summary, _, *remarks = inspect.getdoc(function).split("\n\n")
    return FORM_SECTION.format(
        name=name,
        summary=summary.removesuffix(":"),
        latex=as_latex(blackboard(function)),
        remarks="\n\n".join(remarks),
        code="\n".join(lines[: docstring.lineno - 1] + lines[docstring.end_lineno :]),
    )


def setup(app):
    app.connect("config-inited", clear_lessons)
    app.connect("builder-inited", copy_proofs)
    app.connect("source-read", show_formulations)
    app.connect("source-read", link_within_site)
    app.connect("source-read", list_lessons)
    app.connect("source-read", typeset_lessons)
    app.connect("source-read", keep_figures_apart)
