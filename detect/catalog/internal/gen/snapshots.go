package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/catalog"
	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/upstream"
)

// snapshots renders the catalogs of the pi-ai releases that dsh releases install.
func snapshots() ([]byte, error) {
	out := bytes.NewBufferString(generatedHeader)
	for _, version := range []string{"0.82.1", "0.84.4", "0.85.1", "0.87.1", "1.12.0"} {
		dir, err := upstream.PiAIRelease(version).Fetch()
		if err != nil {
			return nil, err
		}
		providers, err := catalog.Installed(dir)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "release\t%s\n", version)
		for _, name := range providers.Names() {
			route, _ := providers.Route(name)
			fmt.Fprintf(out, "route\t%s\t%s\n", name, route.BaseURL)
			if err := writeModels(out, route.Models); err != nil {
				return nil, err
			}
		}
	}
	return out.Bytes(), nil
}

func writeModels(out *bytes.Buffer, models []catalog.Model) error {
	var current string
	for _, model := range models {
		headers, err := json.Marshal(model.Headers)
		if err != nil {
			return err
		}
		if via := fmt.Sprintf("via\t%s\t%s\t%s\n", model.API, model.BaseURL, headers); via != current {
			out.WriteString(via)
			current = via
		}
		fmt.Fprintf(out, "\t%s\t%s\n", model.ID, strings.Join(model.Input, ","))
	}
	return nil
}
