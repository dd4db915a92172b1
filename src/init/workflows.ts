/** The CI files that `psifi init --ci` writes. psifi is on no registry, so each has a line that says where it lives. */

const GITHUB = `name: Patient fidelity
on: pull_request
permissions:
  contents: read
jobs:
  psifi:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      # Add the steps that run your simulator. They must write to the input that psifi.yaml names.
      # Then replace OWNER and main with psifi's place on GitHub, and the commit that you want.
      - uses: OWNER/psifi@main
`;

const GITLAB = `psifi:
  image: node:24
  variables:
    # Replace this with psifi's git URL, and the commit that you want.
    PSIFI: git+https://HOST/OWNER/psifi.git#main
  # Add the job that runs your simulator to an earlier stage. Its artifacts must hold the input that psifi.yaml names.
  script:
    - npx --yes --package "$PSIFI" psifi check --junit junit.xml --out psifi-report
  artifacts:
    when: always
    paths: [psifi-report]
    reports: { junit: junit.xml }
`;

export const CI_WORKFLOWS = {
  github: { path: ".github/workflows/psifi.yml", text: GITHUB },
  gitlab: { path: ".gitlab-ci.yml", text: GITLAB },
};
