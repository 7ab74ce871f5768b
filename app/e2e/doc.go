// Package e2e tests the built binary as its users meet it: through its
// commands, its doors and, where Chromium is installed, a browser.
package e2e
