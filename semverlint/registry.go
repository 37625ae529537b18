package semverlint

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/tidwall/gjson"
)

// The packages whose versions number all the others.
const (
	DshPackage    = "@deepseek-ai/dsh"
	CordisPackage = "@deepseek-ai/cordis"
)

const npmTimeout = time.Minute

// Published asks npm for a package's versions, so that the user's own registry,
// proxy and login apply.
func Published(ctx context.Context, name string) (Versions, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, npmTimeout, errors.New("no answer within a minute"))
	defer cancel()
	npm := exec.CommandContext(ctx, "npm", "view", name, "versions", "--json")
	npm.WaitDelay = time.Second // a shim's child may outlive it, holding the pipe
	output, err := npm.Output()

	var versions Versions
	switch code := gjson.GetBytes(output, "error.code"); {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case code.Exists():
		// npm's own wording is left out: it can quote a registry URL with its token.
		err = errors.New(code.String())
	case err == nil:
		versions, err = parsePublished(output)
	}
	if err != nil {
		return nil, fmt.Errorf("`npm view %s versions` failed: %w", name, err)
	}
	return versions, nil
}

// parsePublished also takes the bare string that npm prints for a lone version.
func parsePublished(output []byte) (Versions, error) {
	var texts []string
	for _, item := range gjson.ParseBytes(output).Array() {
		texts = append(texts, item.Str)
	}
	versions, err := ParseVersions(texts)
	if err != nil || len(versions) == 0 || !gjson.ValidBytes(output) {
		return nil, errors.New("it printed no list of versions")
	}
	return versions, nil
}
