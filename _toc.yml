format: jb-book
root: book/intro
parts:
  - caption: Quick answers
    chapters:
      - file: book/limits
      - file: book/slow
      - file: book/playground
      - file: book/tools
      - file: book/errors
      - file: book/run
      - file: notebooks/00_using_the_model
  - caption: I. What you ask for
    numbered: 1
    chapters:
      - file: notebooks/01_requests_and_limits
      - file: notebooks/02_cgroups
  - caption: II. What the kernel does
    numbered: 1
    chapters:
      - file: notebooks/03_taking_turns
      - file: notebooks/04_weights
      - file: notebooks/05_limits
      - file: notebooks/06_latency
  - caption: III. What the cluster does
    numbered: 1
    chapters:
      - file: notebooks/07_scheduling
      - file: notebooks/08_limit_range
      - file: notebooks/09_resource_quota
      - file: notebooks/10_priority
      - file: notebooks/11_memory_pressure
  - caption: Review of parts I to III
    chapters:
      - file: book/review_1
  - caption: IV. What you should set
    numbered: 1
    chapters:
      - file: notebooks/12_diagnosis
      - file: notebooks/13_limits_debate
      - file: notebooks/14_right_sizing
      - file: notebooks/15_your_cluster
  - caption: V. Beyond the model
    numbered: 1
    chapters:
      - file: notebooks/16_real_kernel
      - file: notebooks/17_runtimes
      - file: notebooks/18_autoscalers
  - caption: VI. Putting it together
    numbered: 1
    chapters:
      - file: notebooks/19_real_service
      - file: notebooks/20_build_the_model
      - file: notebooks/21_design_a_platform
  - caption: Review of the course
    chapters:
      - file: book/review_2
  - caption: More
    chapters:
      - file: book/appendices
        sections:
          - file: book/cheat_sheet
          - file: book/glossary
          - file: book/misconceptions
          - file: book/reading
          - file: book/accuracy
          - file: book/evidence
          - file: book/commands
          - file: book/reference
          - file: book/sources
          - file: book/accessibility
      - file: book/teaching
        sections:
          - file: book/running_orders
          - file: book/lab
          - file: book/teaching_notes
          - file: book/marking
          - file: book/classroom
