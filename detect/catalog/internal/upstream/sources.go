package upstream

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

// The projects whose model tables are used. docs/catalog.md credits each.
const (
	PiAI      = "pi-ai"
	LiteLLM   = "LiteLLM"
	ModelsDev = "models.dev"
	OhMyPi    = "oh-my-pi"
)

// Source is one project's model table as one package carries it.
type Source struct {
	Project string
	Package
	files string // a glob within the package
	read  func(data []byte) ([]tally.Listing, error)
}

// PiAIRelease is a release of the package that dsh depends on.
func PiAIRelease(version string) Package { return Package{NPM, "@earendil-works/pi-ai", version} }

// Sources lists the tables, each overriding those before it: first the libraries
// that only fill gaps, then the rest by age. The old ones keep retired models known.
func Sources() []Source {
	pi := func(version string) Source {
		return Source{PiAI, PiAIRelease(version), "dist/providers/data/[^.]*.json", readPiAI}
	}
	earlyPi := func(version string) Source {
		return Source{PiAI, Package{NPM, "@mariozechner/pi-ai", version}, "dist/models.generated.js", script(`MODELS = `, readPiAI)}
	}
	liteLLM := func(version string) Source {
		return Source{LiteLLM, Package{PyPI, "litellm", version}, "litellm/model_prices_and_context_window_backup.json", readLiteLLM}
	}
	modelsDev := func(version string) Source {
		return Source{ModelsDev, Package{PyPI, "models-dev", version}, "models_dev/data.json.gz", gzipped(readModelsDev)}
	}
	library := func(name, version, files string, read reader) Source {
		return Source{name, Package{PyPI, name, version}, files, read}
	}
	ohMyPi := func(version string, read reader) Source {
		return Source{OhMyPi, Package{NPM, "@oh-my-pi/pi-catalog", version}, "src/models.json", read}
	}
	return []Source{
		library("llmcapa", "0.5.69", "llmcapa/data/*.json", readLLMCapa),
		library("vv-llm", "0.8.4", "vv_llm/_contract/*/catalog/default-chat-catalog.json", readVVLLM),
		library("lazyllm", "1.4.0", "lazyllm/module/llms/onlinemodule/map_model_type.py", readLazyLLM),
		library("xinference", "4.1.0", "xinference/model/llm/models/*.json", readXinference),
		earlyPi("0.5.48"),
		liteLLM("1.80.0"),
		modelsDev("1.0.0"),
		earlyPi("0.52.12"),
		earlyPi("0.73.1"),
		modelsDev("1.0.398"),
		pi("0.82.1"), pi("0.84.4"), pi("0.85.1"), pi("0.87.1"),
		ohMyPi("18.2.11", readPiAI),
		{ModelsDev, Package{PyPI, "llms-py", "4.0.26"}, "llms/providers.json", readModelsDev},
		pi("1.3.0"), pi("1.4.0"), pi("1.5.2"), pi("1.6.1"), pi("1.9.1"),
		ohMyPi("19.4.8", readOhMyPi), ohMyPi("19.9.4", readOhMyPi),
		liteLLM("1.116.0"),
		{ModelsDev, Package{NPM, "@cline/llms", "0.2.3"}, "dist/models.js", script(`\{version:\d+,providers:`, readCline)},
		pi("1.10.0"), pi("1.11.0"), pi("1.12.0"),
	}
}

// Listings fetches the package and reads its table.
func (s Source) Listings() ([]tally.Listing, error) {
	dir, err := s.Fetch()
	if err != nil {
		return nil, err
	}
	listings, err := s.listings(os.DirFS(dir))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Package, err)
	}
	return listings, nil
}

func (s Source) listings(pkg fs.FS) ([]tally.Listing, error) {
	files, err := fs.Glob(pkg, s.files)
	if err != nil {
		return nil, err
	}
	var all []tally.Listing
	var votes tally.Votes
	for _, file := range files {
		data, err := fs.ReadFile(pkg, file)
		if err != nil {
			return nil, err
		}
		listings, err := s.read(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for _, listing := range listings {
			votes[listing.Kind]++
		}
		all = append(all, listings...)
	}
	// A renamed file or field must not pass for a table in which nothing sees.
	if votes[tally.Vision] == 0 || votes[tally.Vision] == len(all) {
		return nil, fmt.Errorf("%s has %d vision models among %d; has its format changed?", s.files, votes[tally.Vision], len(all))
	}
	return all, nil
}
