package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/internal/baseurl"
	"github.com/dsh-vision/dsh-vision/internal/credentials"
	"github.com/dsh-vision/dsh-vision/internal/vision"
)

// settingFlags are the flags that stand for bridge settings.
type settingFlags struct {
	set      *pflag.FlagSet
	keyStdin bool
}

func (f *settingFlags) bind(command *cobra.Command) {
	f.set = command.Flags()
	f.set.String("route", "", "a `MODEL` that is set up in dsh")
	f.set.String("base-url", "", "the `URL` of an OpenAI-compatible API")
	f.set.String("model", "", "the model's `ID` at that URL")
	f.set.String("api-key-env", "", "the `NAME` of the variable that holds the key")
}

func (f *settingFlags) bindKeyStdin() {
	f.set.BoolVar(&f.keyStdin, "api-key-stdin", false, "read the key from stdin")
}

// settingsFrom returns the settings that the command line names, checked for form.
func (a *app) settingsFrom(ctx context.Context, f *settingFlags) (bridgecfg.Values, error) {
	values := bridgecfg.Values{}
	for name, key := range map[string]bridgecfg.Key{
		"enabled": bridgecfg.Enabled, "route": bridgecfg.Route, "base-url": bridgecfg.BaseURL,
		"model": bridgecfg.Model, "api-key-env": bridgecfg.APIKeyEnv,
	} {
		if f.set.Changed(name) {
			values[key] = strings.TrimSpace(f.set.Lookup(name).Value.String())
		}
	}
	url, keyName := values[bridgecfg.BaseURL], values[bridgecfg.APIKeyEnv]
	switch _, urlErr := baseurl.Parse(url); {
	case url != "" && values[bridgecfg.Route] != "":
		return nil, usageError("--route brings its own URL, so it cannot go with --base-url")
	case url != "" && urlErr != nil:
		return nil, usageError("%w", urlErr)
	case keyName != "" && !credentials.IsName(keyName):
		return nil, usageError("--api-key-env takes the name of a variable, such as OPENAI_API_KEY, and not the key itself")
	case keyName != "" && f.keyStdin:
		return nil, usageError("give either --api-key-env or --api-key-stdin")
	case !f.keyStdin:
		return values, nil
	}
	key, err := a.readKey(ctx)
	values[bridgecfg.APIKey] = key
	return values, err
}

// readKey reads a key from stdin, without echo on a terminal.
func (a *app) readKey(ctx context.Context) (string, error) {
	const maxKeyBytes = 16 << 10
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(a.In, maxKeyBytes+1)) }
	if file, ok := a.In.(*os.File); ok {
		fd := int(file.Fd())
		if state, err := term.GetState(fd); err == nil {
			defer term.Restore(fd, state) //nolint:errcheck // turns echo back on after Ctrl-C
			defer fmt.Fprintln(a.Err)
			fmt.Fprint(a.Err, "API key: ")
			read = func() ([]byte, error) { return term.ReadPassword(fd) }
		}
	}
	data, err := interruptible(ctx, read)
	if err != nil {
		return "", err
	}
	if len(data) > maxKeyBytes {
		return "", usageError("stdin holds more than %d KiB, which is no API key", maxKeyBytes>>10)
	}
	key := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff")) // PowerShell pipes a byte order mark
	if err := vision.CheckKey(key); err != nil {
		return "", usageError("%w", err)
	}
	return key, nil
}

// endpointOptions are the flags of the commands that call the bridge's model.
type endpointOptions struct {
	settingFlags
	headers []string
	timeout time.Duration
}

func (o *endpointOptions) bind(command *cobra.Command) {
	o.settingFlags.bind(command)
	command.Flags().StringArrayVar(&o.headers, "header", nil, "a `HEADER` to send, as 'Name: value'; repeatable")
	bindTimeoutFlag(command, &o.timeout)
}

func bindTimeoutFlag(command *cobra.Command, timeout *time.Duration) {
	command.Flags().DurationVar(timeout, "timeout", vision.DefaultTimeout, "the longest `WAIT` for an answer")
}

func clientOptions(timeout time.Duration) (vision.Options, error) {
	if timeout <= 0 {
		return vision.Options{}, usageError("--timeout must be positive, such as 90s")
	}
	return vision.Options{Timeout: timeout, Version: strings.Trim(buildVersion(), "()")}, nil
}

// parseHeaders quotes nothing in its error, since a header may hold a key.
func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, value, ok := strings.Cut(line, ":")
		notToken := func(r rune) bool {
			return r <= ' ' || r >= unicode.MaxASCII || strings.ContainsRune(`"(),/;<=>?@[\]{}`, r)
		}
		if !ok || name == "" || strings.ContainsFunc(name, notToken) || strings.ContainsFunc(strings.TrimSpace(value), unicode.IsControl) {
			return nil, usageError("--header takes one line of the form 'Name: value'")
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return header, nil
}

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
	endpoint, err := a.bridgeEndpoint(settings)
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
// why the settings are not usable.
func (a *app) bridgeEndpoint(s *bridgecfg.Settings) (vision.Endpoint, error) {
	if s.Get(bridgecfg.BaseURL).Text == "" {
		return a.routeEndpoint(s)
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
		return endpoint, err
	}
	return endpoint, unusable(endpoint.Check())
}

// bridgeKey returns the key that the settings hold or name, if any.
func (a *app) bridgeKey(s *bridgecfg.Settings) (string, error) {
	name := s.Get(bridgecfg.APIKeyEnv).Text
	if name == "" {
		return s.Get(bridgecfg.APIKey).Text, nil
	}
	key, err := a.lookupKey(name)
	return key, unusable(err)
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
