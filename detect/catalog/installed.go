package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

const (
	providersDir = "dist/providers"
	dataDir      = providersDir + "/data"
)

// Installed opens the catalog of the pi-ai package in piAIDir. A route's files
// are read when it is first asked for.
func Installed(piAIDir string) (*Providers, error) {
	providers, err := openInstall(os.DirFS(piAIDir))
	if err != nil {
		return nil, fmt.Errorf("no pi-ai catalog in %s: %w", piAIDir, err)
	}
	return providers, nil
}

func openInstall(pkg fs.FS) (*Providers, error) {
	manifest, err := fs.ReadFile(pkg, "package.json")
	if err != nil {
		return nil, err
	}
	version := gjson.GetBytes(manifest, "version").Str
	if version == "" {
		return nil, errors.New("package.json has no version")
	}
	if _, err := fs.Stat(pkg, dataDir); err != nil {
		return nil, err
	}
	in := install{pkg: pkg}
	if index := strings.ToLower(in.read(providersDir + "/all.js")); strings.Contains(index, "provider(),") {
		in.index = index
	}
	providers := &Providers{version: version, store: in}
	if !counted(version) || in.index == "" {
		providers.additions = &additions{entries: sync.OnceValue(in.entries)}
	}
	return providers, nil
}

func dataFile(provider string) string { return dataDir + "/" + provider + ".json" }

// install reads a pi-ai package. Models are JSON, but which providers exist and
// their own endpoints are stated only in its compiled JavaScript.
type install struct {
	pkg   fs.FS
	index string // all.js in lower case, or "" if it is not laid out as we know it
}

// read returns "" for a file that cannot be read: dsh has nothing from it either.
func (in install) read(name string) string {
	data, _ := fs.ReadFile(in.pkg, name)
	return string(data)
}

func (in install) names() []string {
	files, _ := fs.Glob(in.pkg, dataFile("*"))
	var names []string
	for _, file := range files {
		if name := strings.TrimSuffix(path.Base(file), ".json"); in.builtin(name) {
			names = append(names, name)
		}
	}
	return names
}

// builtin reports whether builtinProviders() constructs the provider. A data
// file is not enough: google-ai-ultra has one, and dsh does not know the route.
func (in install) builtin(name string) bool {
	if in.index == "" {
		return fs.ValidPath(name) && !strings.ContainsAny(name, "/.") // then the data files are all there is to go by
	}
	return strings.Contains(in.index, `"./`+name+`.js"`) &&
		strings.Contains(in.index, " "+strings.ReplaceAll(name, "-", "")+"provider(),")
}

func (in install) route(name string) Route {
	if !in.builtin(name) {
		return Route{}
	}
	route := Route{BaseURL: in.baseURL(name), Models: chatModels(in.read(dataFile(name)))}
	if in.index == "" && route.BaseURL == "" && len(route.Models) > 0 {
		route.BaseURL = route.Models[0].BaseURL
	}
	return route
}

// baseURL finds the provider's baseUrl option: a string, or a constant that is
// defined in the same module or imported from a sibling.
func (in install) baseURL(name string) string {
	module := in.read(providersDir + "/" + name + ".js")
	value := between(module, "\n        baseUrl: ", ",")
	if value == "" || value[0] == '"' {
		return strings.Trim(value, `"`)
	}
	if _, imported, ok := strings.Cut(module, value); ok && !strings.HasPrefix(imported, " = ") {
		module = in.read(path.Join(providersDir, between(imported, ` from "`, `"`)))
	}
	return between(module, "const "+value+` = "`, `"`)
}

func between(s, open, end string) string {
	_, s, _ = strings.Cut(s, open)
	s, _, _ = strings.Cut(s, end)
	return s
}

// chatModels reads {api: {key: model}}. The key is the id in pi-ai 0.x and
// "type:id" in 1.x, where image and classifier models share the file.
func chatModels(data string) []Model {
	var models []Model
	for _, group := range gjson.Parse(data).ForEach {
		for _, entry := range group.ForEach {
			model, ok := chatModel(entry)
			if !ok {
				continue
			}
			// As in a JavaScript object, a repeated id keeps its first place and its last value.
			if i := slices.IndexFunc(models, func(m Model) bool { return m.ID == model.ID }); i >= 0 {
				models[i] = model
			} else {
				models = append(models, model)
			}
		}
	}
	return models
}

func chatModel(entry gjson.Result) (model Model, ok bool) {
	for key, value := range entry.ForEach {
		switch key.Str {
		case "type":
			if value.Str != "chat" {
				return Model{}, false
			}
		case "id":
			model.ID = value.Str
		case "api":
			model.API = value.Str
		case "baseUrl":
			model.BaseURL = value.Str
		case "input":
			for _, modality := range value.ForEach {
				model.Input = append(model.Input, modality.Str)
			}
		case "headers":
			model.Headers = stringMap(value)
		}
	}
	return model, model.ID != ""
}

func stringMap(object gjson.Result) map[string]string {
	if !object.IsObject() {
		return nil
	}
	m := map[string]string{}
	for key, value := range object.ForEach {
		m[key.Str] = value.Str
	}
	return m
}
