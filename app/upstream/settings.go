package upstream

import (
	"errors"
	"fmt"
	"os/exec"

	"sayso/app/config"
)

// readSecrets runs for every connection, so that a restart takes up a secret that was replaced.
func readSecrets(setting string, secrets map[string]config.Secret) (map[string]string, error) {
	values := map[string]string{}
	for name, secret := range secrets {
		value, err := secret.Read()
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", setting, name, err)
		}
		values[name] = value
	}
	return values, nil
}

// Check returns what would keep a server from ever starting: a file that cannot be read, or a program that is not there.
func Check(u config.Upstream) error {
	_, envErr := readSecrets("env", u.Env)
	_, headersErr := readSecrets("headers", u.Headers)
	var commandErr error
	if len(u.Command) > 0 {
		_, commandErr = exec.LookPath(u.Command[0])
	}
	return errors.Join(envErr, headersErr, commandErr)
}
