// Package probe finds out whether a model really sees images, by asking it to
// read a random number from one. A successful status is no proof: endpoints
// accept images and drop them.
package probe

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/dsh-vision/dsh-vision/internal/vision"
)

const (
	// perHost bounds the requests in flight to one origin.
	perHost = 4
	// metadataTimeout is short because the pictures wait for the metadata.
	metadataTimeout = 10 * time.Second
)

// Batch is a set of models to probe. A model that is added twice, as it is when
// several profiles share a route, is probed once.
type Batch struct {
	opts   vision.Options
	routes []*route
}

// route is the models that share a URL, a protocol and credentials.
type route struct {
	endpoint vision.Endpoint // without a model
	models   []*model
}

type model struct {
	id       string
	client   *vision.Client
	watchers []func(Report)
}

// NewBatch returns an empty batch.
func NewBatch(opts vision.Options) *Batch { return &Batch{opts: opts} }

// Add schedules a probe of e. Run calls done with its report.
func (b *Batch) Add(e vision.Endpoint, done func(Report)) error {
	client, err := vision.New(e, b.opts)
	if err != nil {
		return err
	}
	id := e.Model
	e.Model = ""
	i := slices.IndexFunc(b.routes, func(r *route) bool { return reflect.DeepEqual(r.endpoint, e) })
	if i < 0 {
		i, b.routes = len(b.routes), append(b.routes, &route{endpoint: e})
	}
	r := b.routes[i]
	j := slices.IndexFunc(r.models, func(m *model) bool { return m.id == id })
	if j < 0 {
		j, r.models = len(r.models), append(r.models, &model{id: id, client: client})
	}
	r.models[j].watchers = append(r.models[j].watchers, done)
	return nil
}

// Host is the most that Run sends to one origin, retries aside.
type Host struct {
	Origin   string
	Models   int
	Images   int // requests with a picture, which may be billed
	Metadata int // free requests
}

// Hosts tells what Run will send where, in the order that the hosts were added.
func (b *Batch) Hosts() []Host {
	var hosts []Host
	for _, r := range b.routes {
		client := r.models[0].client
		i := slices.IndexFunc(hosts, func(h Host) bool { return h.Origin == client.Origin() })
		if i < 0 {
			i, hosts = len(hosts), append(hosts, Host{Origin: client.Origin()})
		}
		hosts[i].Models += len(r.models)
		hosts[i].Images += len(r.models) * mostImages
		hosts[i].Metadata += mostMetadataRequests(client.BasePath(), len(r.models))
	}
	return hosts
}

// Run probes the models concurrently, and returns when each has been reported.
// It makes one report at a time.
func (b *Batch) Run(ctx context.Context) {
	slots := map[string]chan struct{}{}
	for _, host := range b.Hosts() {
		slots[host.Origin] = make(chan struct{}, perHost)
	}
	var (
		running   sync.WaitGroup
		reporting sync.Mutex
	)
	for _, r := range b.routes {
		slot := slots[r.models[0].client.Origin()]
		running.Go(func() {
			slot <- struct{}{}
			claims := r.claims(ctx)
			<-slot
			for _, m := range r.models {
				slot <- struct{}{}
				running.Go(func() {
					report := examine(ctx, m.client, claims[m.id])
					<-slot
					reporting.Lock()
					defer reporting.Unlock()
					for _, done := range m.watchers {
						done(report)
					}
				})
			}
		})
	}
	running.Wait()
}

func (r *route) claims(ctx context.Context) map[string]Claim {
	client := r.models[0].client
	ctx, cancel := context.WithTimeout(ctx, min(metadataTimeout, client.Timeout()))
	defer cancel()
	ids := make([]string, len(r.models))
	for i, m := range r.models {
		ids[i] = m.id
	}
	return readClaims(ctx, client, ids)
}
