# Grades a download in your own private copy of this repository. See docs/platforms.md.
name: Grade

on:
  workflow_dispatch:
    inputs:
      lesson:
        description: The lesson or problem set, such as 5 or hw2
        required: true
      course:
        description: The course folder, such as classes/stats
        required: true
      download:
        description: The download from your LMS, such as classes/submissions.zip
        required: true
      roster:
        description: A class list or gradebook, to find who is missing

permissions:
  contents: write

concurrency: grade

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      LESSON: ${{ inputs.lesson }}
      COURSE: ${{ inputs.course }}
      DOWNLOAD: ${{ inputs.download }}
      ROSTER: ${{ inputs.roster }}
      PRIVATE: ${{ github.event.repository.private }}
    steps:
      - uses: actions/checkout@v4
        with:
          # Runs wait their turn, and each must start from the marks of the one before.
          ref: ${{ github.ref }}
      - name: Check the repository
        run: |
          if [ "$PRIVATE" != true ]; then
            echo "::error::This repository is public. Make it private: it holds students' work."
            exit 1
          fi
          # A new course folder would draw other questions than the students were given.
          if [ ! -d "$COURSE/heldout" ]; then
            echo "::error::$COURSE is not a course folder. Push the one that you released into."
            exit 1
          fi
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Grade
        run: python start.py grade "$LESSON" "$DOWNLOAD" --course "$COURSE" ${ROSTER:+--roster "$ROSTER"}
      - name: Commit the marks and feedback
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git add --force -- "$COURSE"
          git diff --cached --quiet || git commit --quiet --message "Grade $LESSON"
          git pull --quiet --rebase
          git push --quiet
