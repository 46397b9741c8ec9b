title: Kubernetes CPU, from manifest to millisecond
author: the cfs-model authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", "_build", "dist", "cfs-course", "cfs_model", "node_modules", "tests"]

execute:
  execute_notebooks: force # never "cache": the frames are a side effect of execution
  timeout: 300
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist] # no TeX, so that no page fetches MathJax

# Without an address here or in BOOK_REPOSITORY_URL, the book has no launch buttons.
repository:
  url: ""
  branch: main
launch_buttons:
  binderhub_url: https://mybinder.org
  notebook_interface: jupyterlab

html:
  extra_footer: Text under CC BY 4.0, code under the MIT licence.

sphinx:
  extra_extensions: [sphinx.ext.autodoc]
  local_extensions:
    cfs_book: book/_ext
    cfs_guess: book/_ext
    cfs_anchors: book/_ext
    cfs_previews: book/_ext
    cfs_layout: book/_ext
    cfs_source: book/_ext
    cfs_scripts: book/_ext
    cfs_exercises: book/_ext
    cfs_marking: book/_ext
    cfs_notes: book/_ext
    cfs_downloads: book/_ext
    cfs_code: book/_ext
    cfs_solutions: book/_ext
    cfs_sources: book/_ext
    cfs_tables: book/_ext
    cfs_search: book/_ext
    cfs_glossary: book/_ext
  config:
    html_static_path: [book/_static]
    templates_path: [book/_templates]
    html_use_index: false
    html_domain_indices: false
    html_css_files: [layout.css, text.css, course.css, code.css, finding.css, front.css, guess.css, pictures.css, present.css, tables.css]
    add_module_names: false
    autodoc_member_order: bysource
    autodoc_typehints: none
    default_role: literal # so that `name` in a docstring is code
    myst_heading_anchors: 3
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
