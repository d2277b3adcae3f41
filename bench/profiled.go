package main

import (
	"context"
	"strings"
)

var profiles = map[string]string{
	"masking": `kind: profile
name: masking
description: Reads orders without their contact details.
tools: [get_order, get_order_shaped]
mask: [email, phone]
`,
	"refunding": `kind: profile
name: refunding
description: Refunds within limits that are counted, but out of reach.
tools: [get_order, refund_order]
limits:
  - {measure: refunded, max: 1000000000.00 USD, per: 24h}
  - {measure: changes, max: 1000000000, per: 1h}
`,
}

const (
	email, maskedEmail = "imani.reyes@example.com", "i•••@e•••.com"
	phone, maskedPhone = "+16085550134", "•••34"
)

var maskedOrder = strings.NewReplacer(email, maskedEmail, phone, maskedPhone).Replace(order)

// A profiled server has an agent key for each of the profiles.
type profiled struct {
	process
	// flags lead another command, or a replica, to the same trail.
	flags              []string
	masking, refunding target
}

func (r *rig) profiled(ctx context.Context, b *build, moreFlags ...string) profiled {
	flags := append(r.home(ctx, b, r.backend, 0, profiles), moreFlags...)
	masking, refunding := b.newKey(ctx, flags, "masking"), b.newKey(ctx, flags, "refunding")
	p := r.serveKeys(ctx, b, flags)
	return profiled{p, flags, target{url: p.url, credential: masking, order: maskedOrder}, target{url: p.url, credential: refunding, order: order}}
}

// newKey returns an agent key that is named after its profile.
func (b *build) newKey(ctx context.Context, flags []string, profile string) string {
	args := append([]string{"keys", "create", "--name", profile, "--profile", profile}, flags...)
	return must(output(ctx, b.binary, args...))
}

func (r *rig) serveKeys(ctx context.Context, b *build, flags []string) process {
	serve := b.serve(ctx, flags)
	// The server calls the store with this on a key's behalf.
	serve.Env = append(serve.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token)
	return r.start(serve)
}
