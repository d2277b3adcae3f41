package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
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

func (r *rig) profiled(ctx context.Context, moreFlags ...string) (profiled, error) {
	flags, err := r.home(r.backend, 0, profiles)
	if err != nil {
		return profiled{}, err
	}
	flags = append(flags, moreFlags...)
	masking, maskingErr := r.newKey(ctx, flags, "masking")
	refunding, refundingErr := r.newKey(ctx, flags, "refunding")
	p, err := r.serveKeys(ctx, flags)
	return profiled{p, flags, target{p.url, masking, maskedOrder}, target{p.url, refunding, order}}, errors.Join(maskingErr, refundingErr, err)
}

// withKey serves a home with these files, and returns an agent key that has the profile.
func (r *rig) withKey(ctx context.Context, store, profile string, files map[string]string) (p process, key string, err error) {
	flags, err := r.home(store, 0, files)
	if err != nil {
		return p, "", err
	}
	if key, err = r.newKey(ctx, flags, profile); err != nil {
		return p, "", err
	}
	p, err = r.serveKeys(ctx, flags)
	return p, key, err
}

// A database may have the agent keys of an earlier run.
func keyName(profile string) string { return fmt.Sprint(profile, "-", os.Getpid()) }

func (r *rig) newKey(ctx context.Context, flags []string, profile string) (string, error) {
	create := exec.CommandContext(ctx, r.mcpctl, append([]string{"keys", "create", "--name", keyName(profile), "--profile", profile}, flags...)...)
	var complaint strings.Builder
	create.Stderr = &complaint
	secret, err := create.Output()
	if err != nil {
		return "", fmt.Errorf("keys create: %w\n%s", err, &complaint)
	}
	return strings.TrimSpace(string(secret)), nil
}

func (r *rig) serveKeys(ctx context.Context, flags []string) (process, error) {
	serve := serve(ctx, r.mcpctl, flags)
	// The server calls the store with this on a key's behalf.
	serve.Env = append(os.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token)
	return r.start(serve)
}
