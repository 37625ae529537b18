package cmd

import (
	"context"
	"fmt"
	"io"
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

func (f *settingFlags) bind(a *app, command *cobra.Command) {
	f.set = command.Flags()
	f.set.String("route", "", "a `MODEL` that is set up in dsh")
	_ = command.RegisterFlagCompletionFunc("route", a.completeModels) // fails only for an unknown flag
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

func (o *endpointOptions) bind(a *app, command *cobra.Command) {
	o.settingFlags.bind(a, command)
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
