package cmd

import (
	"errors"
	"path/filepath"

	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/internal/credentials"
	"github.com/dsh-vision/dsh-vision/internal/vision"
)

func (a *app) routeEndpoint(*bridgecfg.Settings) (vision.Endpoint, error) {
	return vision.Endpoint{}, &failure{"no-endpoint", statusUnfinished, errors.New("dsh's routes cannot be read yet; give --base-url and --model")}
}

func (a *app) lookupKey(name string) (string, error) {
	home, err := a.dsh.HomeDir()
	if err != nil {
		return "", err
	}
	return credentials.Keyring{Home: home, Store: filepath.Join(home, ".credentials.yaml")}.Lookup(name)
}

func (a *app) fullRouteName(selector string) (string, error) { return selector, nil }
