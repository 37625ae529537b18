package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/credentials"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/vision"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// routeEndpoint returns the dsh model that the settings name, or else dsh's default.
func (a *app) routeEndpoint(s *bridgecfg.Settings, home *dsh.Home) (vision.Endpoint, error) {
	route, id := s.Get(bridgecfg.Route), s.Get(bridgecfg.Model).Text
	if route.Text == "" && id != "" {
		return vision.Endpoint{}, usageError("--model needs a --base-url; for a model that is set up in dsh, use --route")
	}
	var err error
	if home == nil {
		if home, err = dsh.Open(a.dsh); err != nil {
			return vision.Endpoint{}, err
		}
	}
	var model *dsh.Model
	if route.Text == "" {
		model, err = defaultVisionModel(home)
	} else if model, err = soleModel(home, route.Text); err != nil && route.Source != bridgecfg.FromFlag {
		err = &failure{"no-endpoint", statusUnfinished, fmt.Errorf("the route that the bridge's %s names is not usable: %w", route.Source, err)}
	}
	if err != nil {
		return vision.Endpoint{}, err
	}

	key, err := a.bridgeKey(s)
	if err != nil {
		return vision.Endpoint{}, unusable(err)
	}
	endpoint, err := endpointOf(home, model, key)
	if err != nil {
		return endpoint, unusable(fmt.Errorf("%s: %w", model.Name(), err))
	}
	endpoint.Model = cmp.Or(id, endpoint.Model)
	return endpoint, nil
}

// endpointOf reaches a model as dsh does, with dsh's credential unless key is given.
func endpointOf(home *dsh.Home, m *dsh.Model, key string) (vision.Endpoint, error) {
	e := vision.Endpoint{API: vision.API(m.API), BaseURL: m.BaseURL, Verbatim: true, Model: m.ID, Key: key, Header: http.Header{}}
	switch {
	case m.Route.Dynamic || m.Route.Config.Get("apiKeyEnv").Is(yamldoc.Expression):
		return e, errors.New("a `!!js` expression decides how it is reached, and only dsh can evaluate that")
	case m.BaseURL == "" || strings.Contains(m.BaseURL, "{"):
		return e, errors.New("its route needs a complete `baseURL`")
	}
	for name, value := range m.Headers() {
		e.Header.Set(name, value)
	}
	if err := e.Check(); err != nil || key != "" {
		return e, err
	}
	var err error
	if e.Key, err = credentials.ForRoute(home, m.Route); err != nil {
		return e, err
	}
	return e, e.Check()
}

// sameDestination reports whether two profiles mean the same thing by a model.
func sameDestination(a, b *dsh.Model) bool {
	return a.Name() == b.Name() && a.API == b.API && a.BaseURL == b.BaseURL &&
		a.Route.APIKeyEnv == b.Route.APIKeyEnv && maps.Equal(a.Headers(), b.Headers())
}

// soleModel finds the one model that a selector names.
func soleModel(home *dsh.Home, selector string) (*dsh.Model, error) {
	models, err := home.Select(selector)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, m := range models {
		names = append(names, m.Name())
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > 1 {
		return nil, usageError("%q could be %s; name one of them", selector, text.List(names, 4))
	}
	if i := slices.IndexFunc(models, func(m *dsh.Model) bool { return !sameDestination(m, models[0]) }); i >= 0 {
		return nil, usageError("the profiles %s and %s reach %s in different ways; choose one with --profile",
			models[0].Route.Profile.Name, models[i].Route.Profile.Name, names[0])
	}
	return preferStoreReader(models[0], models[len(models)-1]), nil
}

// preferStoreReader chooses between two profiles' copies of a model. In later
// releases, headless is the one profile that cannot read stored keys.
func preferStoreReader(a, b *dsh.Model) *dsh.Model {
	if a.Route.Profile.Name == "headless" {
		return b
	}
	return a
}

// defaultVisionModel returns dsh's default model, if the profiles agree on one that
// takes images. Any other choice of where a picture goes is the user's.
func defaultVisionModel(home *dsh.Home) (*dsh.Model, error) {
	var chosen *dsh.Model
	for _, profile := range home.Profiles {
		m := profile.DefaultModel()
		switch {
		case m == nil:
			return nil, noEndpoint(home, "profile "+profile.Name+" serves no default model")
		case chosen != nil && !sameDestination(m, chosen):
			return nil, noEndpoint(home, "dsh's profiles have different default models")
		case !m.TakesImages():
			return nil, noEndpoint(home, "dsh's default, "+m.Name()+", does not declare images")
		}
		chosen = m
	}
	return soleModel(home, chosen.Name())
}

// noEndpoint lists the models that could be chosen, the user's own first.
func noEndpoint(home *dsh.Home, reason string) error {
	const mostShown = 8
	var listed, others []string
	seen := map[string]bool{}
	for _, profile := range home.Profiles {
		for _, m := range profile.Models() {
			switch {
			case !m.TakesImages() || seen[m.Name()] || m.Route.Adapter == dsh.DeepSeekAccount:
				continue
			case m.Listed:
				listed = append(listed, m.Name())
			default:
				others = append(others, m.Name())
			}
			seen[m.Name()] = true
		}
	}
	advice := "No model in dsh declares images; `dsh-vision doctor` shows whether one could. Or name an endpoint: " +
		"`dsh-vision bridge set --base-url URL --model ID --api-key-env NAME`"
	if names := slices.Concat(listed, others); len(names) > 0 {
		advice = fmt.Sprintf("Images are declared for %s.\nChoose one with `%s`, or for one call with --route.",
			text.List(names, mostShown), text.Command("dsh-vision", "bridge", "set", "--route", names[0]))
	}
	return &failure{"no-endpoint", statusUnfinished, fmt.Errorf("no vision model is chosen, and %s.\n%s", reason, advice)}
}
