name: relnotes
description: Check a version, publish its release notes and tell the issues that it closed. On pull requests, lint the changelog and check the release note.
branding:
  icon: file-text
  color: blue

inputs:
  command:
    description: "auto, publish, release, generate, announce, lint, lock or install. auto publishes for a tag or a given version, and otherwise lints. release keeps a release pull request, and ships it once it is merged."
    default: auto
  version:
    description: The version or tag to release. Default is the tag that started the workflow. For release, the version to propose.
  component:
    description: The component, where the tag does not tell.
  config:
    description: The config file, if it is not .relnotes.yaml.
  file:
    description: The changelog to publish a section of, in place of the component's, or to lint.
  generated:
    description: Publish generated notes, whatever the changelog says.
    default: "false"
  pre:
    description: For release, propose prereleases with this name, such as rc.
  run:
    description: For release, a shell command whose changes go into the release pull request. It has RELNOTES_VERSION and RELNOTES_TAG.
  polish:
    description: For release, have a language model choose and word the new entries. Set RELNOTES_MODEL_URL, RELNOTES_MODEL and RELNOTES_MODEL_KEY in env.
    default: "false"
  draft:
    description: Save the release as a draft. With command publish on a branch, keep a draft of the next release.
    default: "false"
  force:
    description: Propose, tag and publish even if the semver gate refuses the version.
    default: "false"
  announce:
    description: After publishing, comment on the issues that the release closed.
    default: "false"
  verify-images:
    description: Fail unless every configured image exists, and add digests and platforms.
    default: "false"
  wait:
    description: How long to wait for images that are still being built, such as 20m. Implies verify-images.
  limit:
    description: The most issues to lock in one run.
    default: "200"
  dry-run:
    description: Show what would be written to GitHub, and write nothing.
    default: "false"
  working-directory:
    description: The checkout, or a component's folder in it.
    default: .
  token:
    description: The token for GitHub's API.
    default: ${{ github.token }}

outputs:
  notes-file:
    description: The path of a file that holds the whole notes as Markdown.
    value: ${{ steps.relnotes.outputs.notes-file }}
  version:
    description: The version, without a v.
    value: ${{ steps.relnotes.outputs.version }}
  tag:
    description: The tag of that version.
    value: ${{ steps.relnotes.outputs.tag }}
  previous-tag:
    description: The tag that the notes start from. Empty for a first release.
    value: ${{ steps.relnotes.outputs.previous-tag }}
  breaking:
    description: true if the release has a breaking change, else false.
    value: ${{ steps.relnotes.outputs.breaking }}
  release-url:
    description: The page of the release, once it is saved.
    value: ${{ steps.relnotes.outputs.release-url }}
  released:
    description: For release, true if this run released anything, else false.
    value: ${{ steps.relnotes.outputs.released }}
  tags:
    description: For release, the tags of what this run released, as a JSON array.
    value: ${{ steps.relnotes.outputs.tags }}
  pull-request:
    description: For release, the number of the open release pull request. Empty with nothing to release.
    value: ${{ steps.relnotes.outputs.pull-request }}
  pull-request-url:
    description: The page of that pull request.
    value: ${{ steps.relnotes.outputs.pull-request-url }}
  binary:
    description: The path of relnotes, for later steps. The action does not add it to PATH.
    value: ${{ steps.install.outputs.binary }}

runs:
  using: composite
  steps:
    # No other action is used, so pinning this one pins everything that runs.
    - id: install
      name: Install relnotes
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/install"

    - id: relnotes
      name: Run relnotes
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_COMPONENT: ${{ inputs.component }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FILE: ${{ inputs.file }}
        INPUT_GENERATED: ${{ inputs.generated }}
        INPUT_PRE: ${{ inputs.pre }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_POLISH: ${{ inputs.polish }}
        INPUT_DRAFT: ${{ inputs.draft }}
        INPUT_FORCE: ${{ inputs.force }}
        INPUT_ANNOUNCE: ${{ inputs.announce }}
        INPUT_VERIFY_IMAGES: ${{ inputs.verify-images }}
        INPUT_WAIT: ${{ inputs.wait }}
        INPUT_LIMIT: ${{ inputs.limit }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        RELNOTES_PULL_REQUEST: ${{ github.event.pull_request.number }}
        RELNOTES_BINARY: ${{ steps.install.outputs.binary }}
      run: '"$RELNOTES_BINARY" action'
