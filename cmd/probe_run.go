package cmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/probe"
	"github.com/dsh-vision/dsh-vision/internal/probe/results"
	"github.com/dsh-vision/dsh-vision/internal/text"
)

// probedModel is a model with what probing it found.
type probedModel struct {
	*dsh.Model
	probe.Report
	profiles []string // those that reach and declare it alike
}

// runProbes probes the selected models or, with no selector, those that the user
// listed. It announces its requests and shows progress on stderr, and saves each
// result as it arrives. A model that cannot be reached is unknown, not an error.
func (a *app) runProbes(ctx context.Context, home *dsh.Home, selectors []string, timeout time.Duration) ([]*probedModel, error) {
	opts, err := clientOptions(timeout)
	if err != nil {
		return nil, err
	}
	models, err := modelsToProbe(home, selectors)
	if err != nil {
		return nil, err
	}

	run := probeRun{app: a, ctx: ctx, home: home.Dir, saved: map[results.Key]results.Outcome{}}
	batch := probe.NewBatch(opts)
	for _, m := range models {
		endpoint, err := endpointOf(home, m.Model, "")
		if err == nil {
			err = batch.Add(endpoint, func(report probe.Report) { run.finish(m, report) })
		}
		if err != nil {
			m.Outcome, m.Reason, m.Failure = results.Unknown, "nothing was sent: "+err.Error(), err
			a.notify("Skipping %s: %v.", m.Name(), err)
			continue
		}
		run.total++
	}
	for _, host := range batch.Hosts() {
		a.notify("Probing %s at %s: up to %d requests with a small test image, and up to %d for free metadata.",
			text.Count(host.Models, "model"), host.Origin, host.Images, host.Metadata)
	}
	run.spin()
	batch.Run(ctx)
	run.spinner.stop()
	return models, cmp.Or(ctx.Err(), run.saveErr)
}

func modelsToProbe(home *dsh.Home, selectors []string) ([]*probedModel, error) {
	chosen, err := home.Select(selectors...)
	if err != nil {
		return nil, err
	}
	if len(selectors) == 0 {
		for _, profile := range home.Profiles {
			chosen = append(chosen, slices.DeleteFunc(profile.Models(), func(m *dsh.Model) bool { return !m.Listed })...)
		}
	}
	var models []*probedModel
	byName := map[string][]*probedModel{}
	for _, m := range chosen {
		namesakes := byName[m.Name()]
		i := slices.IndexFunc(namesakes, func(p *probedModel) bool { return sameDestination(p.Model, m) && slices.Equal(p.Input, m.Input) })
		if i < 0 {
			i, namesakes = len(namesakes), append(namesakes, &probedModel{Model: m})
			models, byName[m.Name()] = append(models, namesakes[i]), namesakes
		}
		namesakes[i].profiles = append(namesakes[i].profiles, m.Route.Profile.Name)
		namesakes[i].Model = preferStoreReader(namesakes[i].Model, m)
	}
	return models, nil
}

// probeRun takes in reports, one at a time.
type probeRun struct {
	app         *app
	ctx         context.Context
	home        string
	done, total int
	spinner     spinner
	saved       map[results.Key]results.Outcome
	saveErr     error
}

func (r *probeRun) spin() {
	r.spinner = startSpinner(r.app.Err, fmt.Sprintf("probing, %d of %d done", r.done, r.total))
}

func (r *probeRun) finish(m *probedModel, report probe.Report) {
	m.Report = report
	r.saveErr = cmp.Or(r.saveErr, r.save(m))
	if r.ctx.Err() != nil {
		return
	}
	r.done++
	r.spinner.stop()
	if !isTerminal(r.app.Err) {
		r.app.notify("[%d/%d] %s: %s", r.done, r.total, m.Name(), m.Outcome)
	}
	r.spin()
}

// save keeps the cautious result where two routes to one endpoint and model
// disagree, as they can with different keys or headers.
func (r *probeRun) save(m *probedModel) error {
	key := results.Key{API: m.API, BaseURL: m.BaseURL, Model: m.ID}
	if earlier := r.saved[key]; earlier == results.Refuses || earlier == results.Blind {
		return nil
	}
	r.saved[key] = m.Outcome
	return results.Save(r.home, key, m.Result)
}
