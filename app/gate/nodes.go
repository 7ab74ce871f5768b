package gate

import (
	"context"

	"github.com/go-json-experiment/json"

	"sayso/app/core"
	"sayso/app/wire"
)

// nodeNews is what one node's door to a gate tells those of the others.
type nodeNews struct {
	From string    `json:"from"`
	Gate string    `json:"gate"`
	News wire.JSON `json:"news"`
}

// TellNodes sends something short to the other nodes that serve a gate, since a client's next message may go to any of them.
func (s *Service) TellNodes(ctx context.Context, g *Gate, news wire.JSON) error {
	return core.Translate(ctx, s.core.DB.Broadcast(ctx, wire.Encode(nodeNews{s.core.Node, g.Name, news})))
}

// HearNodes calls hear with what the others tell, until stop is called. hear must not block.
func (s *Service) HearNodes(g *Gate, hear func(news wire.JSON)) (stop func()) {
	return s.core.DB.HearBroadcasts(func(message []byte) {
		var told nodeNews
		if json.Unmarshal(message, &told) == nil && told.Gate == g.Name && told.From != s.core.Node {
			hear(told.News)
		}
	})
}
