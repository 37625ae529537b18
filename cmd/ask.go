package cmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/vision"
)

type askOptions struct {
	endpoint     endpointOptions
	maxTokens    int
	requestStdin bool
}

type askJSON struct {
	Answer    string       `json:"answer"`
	Model     string       `json:"model"`
	Usage     vision.Usage `json:"usage"`
	Truncated bool         `json:"truncated"`
	Warnings  []string     `json:"warnings"`
}

func newAskCommand(a *app) *cobra.Command {
	var opts askOptions
	command := &cobra.Command{
		Use:   "ask IMAGE... QUESTION",
		Short: "Ask a vision model about up to four images",
		Long: `Send images and a question to a vision model, and print its answer.

An IMAGE is a PNG, JPEG, WebP or GIF file, - for stdin, or the id of a dsh
attachment (sha256: and at least 8 digits). The model comes from the flags, else
from the bridge settings, else it is dsh's default model if that takes images.`,
		Example: `  dsh-vision ask shot.png "What does the error say?"
  dsh-vision ask old.png new.png "What changed?" --route gateway/qwen3-vl
  dsh-vision ask sha256:1a2b3c4d "Describe it." \
      --base-url http://localhost:11434 --model qwen3-vl`,
		RunE: func(command *cobra.Command, args []string) error {
			return a.ask(command.Context(), &opts, args)
		},
	}
	opts.endpoint.bind(a, command)
	command.Flags().IntVar(&opts.maxTokens, "max-tokens", 0, "limit the answer to `N` tokens")
	command.Flags().BoolVar(&opts.requestStdin, "request-stdin", false, "read the images and the question from stdin")
	a.bindJSONFlag(command)
	a.bindDshFlags(command)
	return command
}

func (a *app) ask(ctx context.Context, opts *askOptions, args []string) error {
	if opts.maxTokens < 0 {
		return usageError("--max-tokens must be positive")
	}
	// An unset shell variable must not hand the choice of endpoint to other settings.
	for _, name := range []string{"route", "base-url", "model", "home", "profile"} {
		if flag := opts.endpoint.set.Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return usageError("--%s is empty, so nothing was sent; give it a value, or leave it out", name)
		}
	}
	in, err := interruptible(ctx, func() (askInput, error) { return a.readAskInput(args, opts.requestStdin) })
	if err != nil {
		return err
	}
	target, err := a.connect(ctx, &opts.endpoint)
	if err != nil {
		return err
	}
	request, err := in.request()
	if err != nil {
		return err
	}
	request.MaxTokens = opts.maxTokens

	spinner := startSpinner(a.Err, "asking "+target.model)
	defer spinner.stop()
	live := &liveText{out: a.Out}
	if !a.json && isTerminal(a.Out) {
		request.Progress = func(answer string) {
			if answer != "" {
				spinner.stop()
			}
			live.show(text.SafeLines(answer))
		}
	}
	reply, err := target.client.Ask(ctx, request)
	spinner.stop()
	if err != nil {
		live.abandon()
		return target.explain(err)
	}

	warnings := replyWarnings(request, reply)
	if a.json {
		return a.printJSON(askJSON{reply.Text, target.model, reply.Usage, reply.CutOff, warnings})
	}
	live.show(text.SafeLines(reply.Text) + "\n")
	for _, warning := range warnings {
		a.warn(warning)
	}
	return live.err
}

func replyWarnings(request vision.Request, reply vision.Reply) []string {
	warnings := []string{}
	if reply.CutOff {
		warnings = append(warnings, "the answer was cut off before its end; ask for less, or raise --max-tokens")
	}
	if reply.ZeroUsage && reply.ReadsLikeError() {
		warnings = append(warnings, "the endpoint counted no tokens, so this may be its own error and not the model's answer")
	}
	if reply.Usage.TooLowFor(request) {
		warnings = append(warnings, fmt.Sprintf("the endpoint counted only %d prompt tokens, so it may have dropped the image "+
			"and made the answer up; `dsh-vision bridge test` tells", reply.Usage.Prompt))
	}
	return warnings
}

// interruptible lets Ctrl-C end the command while read waits for input.
func interruptible[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var (
		value, none T
		done        = make(chan error, 1)
	)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
