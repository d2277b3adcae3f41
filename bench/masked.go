package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

const maskingProfile = `kind: profile
name: masking
description: Reads orders without their contact details.
tools: [get_order]
mask: [email, phone]
`

const (
	email, maskedEmail = "imani.reyes@example.com", "i•••@e•••.com"
	phone, maskedPhone = "+16085550134", "•••34"
)

var maskedOrder = strings.NewReplacer(email, maskedEmail, phone, maskedPhone).Replace(order)

// masked serves the built-in tools to an agent key whose profile masks.
func (r *rig) masked(ctx context.Context) (target, error) {
	p, key, err := r.withKey(ctx, r.backend, "masking", map[string]string{"masking": maskingProfile})
	return target{p.url, key, maskedOrder}, err
}

// withKey serves a home with these files, and returns an agent key that has the profile.
func (r *rig) withKey(ctx context.Context, store, profile string, files map[string]string) (p process, key string, err error) {
	flags, err := r.home(store, 0, files)
	if err != nil {
		return p, "", err
	}
	create := exec.CommandContext(ctx, r.mcpctl, append([]string{"keys", "create", "--name", "agent", "--profile", profile}, flags...)...)
	var complaint strings.Builder
	create.Stderr = &complaint
	secret, err := create.Output()
	if err != nil {
		return p, "", fmt.Errorf("keys create: %w\n%s", err, &complaint)
	}
	serve := r.serve(ctx, flags)
	// The server calls the store with this on a key's behalf.
	serve.Env = append(os.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token)
	p, err = r.start(serve)
	return p, strings.TrimSpace(string(secret)), err
}
