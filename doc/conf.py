"""Sphinx settings."""

import sklearn_emolex

project = "sklearn-emolex"
copyright = "2027, the sklearn-emolex developers"
release = sklearn_emolex.__version__

extensions = [
    "sphinx.ext.autosummary",
    "sphinx.ext.autodoc",
    "numpydoc",
    "sphinx_gallery.gen_gallery",
]
html_theme = "furo"
html_title = project
exclude_patterns = ["_build", "_templates"]
templates_path = ["_templates"]
autodoc_typehints = "none"
numpydoc_show_class_members = False
sphinx_gallery_conf = {
    "examples_dirs": "../examples",
    "ignore_pattern": "first_run",
    "gallery_dirs": "gallery",
    "within_subsection_order": "FileNameSortKey",
    "abort_on_example_error": True,
    "download_all_examples": False,
    "write_computation_times": False,
    "min_reported_time": 60,
}


def _skip_member(app, what, name, member, skip, options):
    return True if name.endswith("_request") or name == "get_metadata_routing" else None


def setup(app):
    """Leave out scikit-learn's routing methods, whose docs link into its own manual."""
    app.connect("autodoc-skip-member", _skip_member)
