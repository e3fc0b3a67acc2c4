"""The manual as a site: sphinx-build -W docs site"""

import logicred

project, release = "logicred", logicred.__version__
extensions = [
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx_click",
]
html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
templates_path = ["templates"]
exclude_patterns = ["templates"]
myst_heading_anchors = 3
smartquotes = False  # they would turn --option into a dash

default_role = "py:obj"  # `reducts` in a docstring links to that function
autosummary_ignore_module_all = False
autosummary_filename_map = {  # Reducts and reducts would be one file on macOS and Windows
    f"logicred.{name}": f"logicred.{name}-class"
    for name in logicred.__all__
    if name[0].isupper() and name.lower() in logicred.__all__
}
autodoc_typehints = "none"  # the docstrings give the types in a reader's terms
autodoc_member_order = "bysource"
numpydoc_show_class_members = False


def _skip_foreign(app, what, name, member, skip, options):
    """What a class inherits from another library is documented there."""
    home = getattr(getattr(member, "fget", member), "__module__", None) or ""
    return True if home.startswith(("sklearn", "collections")) else None


def setup(app):
    app.connect("autodoc-skip-member", _skip_foreign)
