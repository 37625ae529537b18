package cmd

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"

	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/credentials"
	"github.com/dsh-vision/dsh-vision/internal/vision"
)

// connection is a client for the model that the settings choose.
type connection struct {
	client      *vision.Client
	model       string
	keyWithheld bool
}

func (a *app) connect(ctx context.Context, opts *endpointOptions) (*connection, error) {
	header, err := parseHeaders(opts.headers)
	if err != nil {
		return nil, err
	}
	clientOpts, err := clientOptions(opts.timeout)
	if err != nil {
		return nil, err
	}
	flags, err := a.settingsFrom(ctx, &opts.settingFlags)
	if err != nil {
		return nil, err
	}
	settings, err := a.bridgeSettings(flags)
	if err != nil {
		return nil, err
	}
	endpoint, err := a.bridgeEndpoint(settings, nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(endpoint.Header, header)
	client, err := vision.New(endpoint, clientOpts)
	return &connection{client, endpoint.Model, settings.KeyWithheld}, err
}

// bridgeSettings loads the bridge's settings under flags, which may be nil.
func (a *app) bridgeSettings(flags bridgecfg.Values) (*bridgecfg.Settings, error) {
	home, err := a.dsh.HomeDir()
	if err != nil {
		return nil, err
	}
	return bridgecfg.Load(home, flags)
}

// bridgeEndpoint works out, offline, where ask would send an image. Its error says
// why the settings are not usable. A nil home is opened if a route needs it.
func (a *app) bridgeEndpoint(s *bridgecfg.Settings, home *dsh.Home) (vision.Endpoint, error) {
	if s.Get(bridgecfg.BaseURL).Text == "" {
		return a.routeEndpoint(s, home)
	}
	endpoint := vision.Endpoint{
		API:     vision.ChatCompletions,
		BaseURL: s.Get(bridgecfg.BaseURL).Text,
		Model:   s.Get(bridgecfg.Model).Text,
		Header:  http.Header{},
	}
	if endpoint.Model == "" {
		return endpoint, usageError("--base-url needs a --model")
	}
	var err error
	if endpoint.Key, err = a.bridgeKey(s); err != nil {
		return endpoint, unusable(err)
	}
	return endpoint, unusable(endpoint.Check())
}

// bridgeKey returns the key that the settings hold or name, if any.
func (a *app) bridgeKey(s *bridgecfg.Settings) (string, error) {
	name := s.Get(bridgecfg.APIKeyEnv).Text
	if name == "" {
		return s.Get(bridgecfg.APIKey).Text, nil
	}
	home, err := a.dsh.HomeDir()
	if err != nil {
		return "", err
	}
	return credentials.InHome(home).Lookup(name)
}

// unusable gives a fault of the endpoint's configuration its code.
func unusable(err error) error {
	switch {
	case err == nil || classify(err).code != "failed":
		return err
	case isA[*credentials.MissingError](err):
		return &failure{"no-key", statusUnfinished, err}
	}
	return &failure{"unusable-endpoint", statusUnfinished, err}
}

// explain adds to a failed call what to do about it.
func (c *connection) explain(err error) error {
	e, ok := errors.AsType[*vision.Error](err)
	if !ok {
		return err
	}
	hint := e.Hint()
	if e.Kind == vision.Auth && c.keyWithheld {
		hint = "The key in the bridge settings belongs to another endpoint, so it was not sent. Name one for this endpoint with --api-key-env."
	}
	return &failure{string(e.Kind), statusUnfinished, errors.New(strings.TrimSpace(e.Error() + "\n" + hint))}
}
