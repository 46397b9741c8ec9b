PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: npm book pdf test test-full lint lab refresh thumbnails bench replay-control-plane replay-mistakes replay-kernel replay-kubelet replay-limits replay-services replay-alerts replay-hpa clean

book: node_modules/.installed .venv/installed  ## Execute every notebook and build _build/html
	rm -rf _build  # Sphinx cannot see changes to cfs_model, so nothing is ever reused
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going

pdf: book  ## Print the book as one file, into _build/html/downloads. It needs Chromium
	$(BIN)/python book/pdf.py

test: lint book  ## Everything: unit tests, nbval, folded solutions and browser tests
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile --no-loadscope-reorder \
	  -m "not full" --nbval cfs_model tests notebooks

test-full: test pdf  ## Also the longer browser tests, Firefox, WebKit, and the way from the built site to a notebook
	$(BIN)/pytest -q --numprocesses 2 -m full tests/book tests/tools tests/course
	$(BIN)/pytest -q tests/full/check_*.py

lint: node_modules/.installed .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

lab: .venv/installed  ## Open JupyterLab on your own copy of the chapters, in cfs-course
	$(BIN)/cfs-model lab --jupyter="$(OPTIONS)"

refresh: .venv/installed  ## Run the notebooks, and store their text outputs
	$(BIN)/python book/refresh.py $(or $(CHAPTERS),notebooks/*.ipynb)

thumbnails: .venv/installed  ## Take the pages' pictures from the built book
	$(BIN)/python book/thumbnails.py

bench: .venv/installed  ## Measure the speed targets. It builds the book, to time that too
	$(BIN)/python -m tests.evidence.bench

KUBERNETES ?= 1.34
CONDA ?= micromamba
replay-control-plane: .venv/installed .replay/kubernetes-$(KUBERNETES)
	PATH="$(CURDIR)/.replay/kubernetes-$(KUBERNETES)/bin:$$PATH" \
	  $(BIN)/python -m tests.evidence.replay_control_plane \
	  $(or $(CASES),tests/recordings/*.jsonl) --out .replay/control-plane.jsonl

.replay/kubernetes-%:
	$(CONDA) create --yes --quiet --prefix $(CURDIR)/$@ --override-channels --channel conda-forge \
	  kubernetes-server=$* etcd openssl

replay-mistakes: .venv/installed .replay/kubernetes-$(KUBERNETES) .replay/clients-$(KUBERNETES)
	PATH="$(CURDIR)/.replay/kubernetes-$(KUBERNETES)/bin:$(CURDIR)/.replay/clients-$(KUBERNETES)/bin:$$PATH" \
	  $(BIN)/python -m tests.evidence.replay_mistakes $(OPTIONS) --out .replay/mistakes.jsonl

replay-kernel: .venv/installed
	mkdir -p .replay
	$(BIN)/python -m tests.evidence.replay_kernel $(or $(KERNEL),$(error give KERNEL=path/to/vmlinuz)) \
	  $(or $(CASES),cfs_model/course/data/kernel/*.jsonl) --out .replay/kernel.jsonl

# CASES picks recordings: a file, or a name such as resize or commands. ONLY picks cases, or the
# chapters whose commands to run, by patterns such as 'deferred-*' or '12_*'.
USERLAND_SUITE ?= forky
KERNEL_SUITE ?= trixie
NOTEBOOKS ?= notebooks
GUEST := .replay/guest-$(USERLAND_SUITE)-$(KERNEL_SUITE)
replay-kubelet: .venv/installed .replay/kubernetes-$(KUBERNETES) .replay/clients-$(KUBERNETES) $(GUEST)
	set -f; \
	PATH="$(CURDIR)/.replay/kubernetes-$(KUBERNETES)/bin:$(CURDIR)/.replay/clients-$(KUBERNETES)/bin:$$PATH" \
	  $(BIN)/python -m tests.evidence.kubelet.replay $(CASES) $(if $(ONLY),--only $(ONLY)) \
	  --guest $(GUEST) --notebooks $(NOTEBOOKS) --out .replay/kubelet

.replay/clients-%:
	$(CONDA) create --yes --quiet --prefix $(CURDIR)/$@ --override-channels --channel conda-forge \
	  kubernetes-client=$* prometheus

$(GUEST): | .venv/installed
	$(BIN)/python -m tests.evidence.kubelet.packages $@ --userland $(USERLAND_SUITE) \
	  --kernel $(KERNEL_SUITE) $(if $(DEBIAN_MIRROR),--mirror $(DEBIAN_MIRROR))

RUNTIMES := .replay/runtimes-$(USERLAND_SUITE)-$(KERNEL_SUITE)
replay-limits: .venv/installed $(RUNTIMES)
	$(BIN)/python -m tests.evidence.limits.record $(or $(CASES),measured runtimes) \
	  --guest $(RUNTIMES) --out .replay/limits

replay-services: .venv/installed $(RUNTIMES) .replay/compilers
	PATH="$(CURDIR)/.replay/compilers/bin:$$PATH" \
	  $(BIN)/python -m tests.evidence.services.record $(CASES) --guest $(RUNTIMES) --out .replay/services

replay-alerts: .venv/installed
	$(BIN)/python -m tests.evidence.services.alerts

.replay/compilers:
	$(CONDA) create --yes --quiet --prefix $(CURDIR)/$@ --override-channels --channel conda-forge \
	  go-nocgo openjdk=21

$(RUNTIMES): | .venv/installed
	$(BIN)/python -m tests.evidence.kubelet.packages $@ --userland $(USERLAND_SUITE) \
	  --kernel $(KERNEL_SUITE) $(if $(DEBIAN_MIRROR),--mirror $(DEBIAN_MIRROR)) \
	  --packages busybox-static systemd mount util-linux python3 nodejs golang-go \
	  default-jre-headless nginx libopenblas0-pthread

replay-hpa: .venv/installed .replay/kubernetes-$(KUBERNETES)
	PATH="$(CURDIR)/.replay/kubernetes-$(KUBERNETES)/bin:$$PATH" \
	  $(BIN)/python -m tests.evidence.hpa.record --out .replay/hpa.jsonl

clean:
	rm -rf _build .venv .replay node_modules

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

node_modules/.installed: package.json package-lock.json | npm
	npm ci --no-audit --no-fund --loglevel=error
	touch $@

npm:
	@command -v npm >/dev/null || { \
	  echo "npm is missing. The book gets its Python runtime and its editor from npm." >&2; \
	  echo "Install Node.js 18 or later, which includes npm, and run make again." >&2; exit 1; }
