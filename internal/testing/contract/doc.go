// Package contract holds only tests: one suite that every forge.Client must pass, run against the
// fake GitHub, the fake GitLab and a real Gitea. The last is skipped where gitea is not on PATH.
package contract
