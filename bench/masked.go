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
	flags, err := r.home(0, map[string]string{"masking": maskingProfile})
	if err != nil {
		return target{}, err
	}
	create := exec.CommandContext(ctx, r.mcpctl, append([]string{"keys", "create", "--name", "agent", "--profile", "masking"}, flags...)...)
	var complaint strings.Builder
	create.Stderr = &complaint
	key, err := create.Output()
	if err != nil {
		return target{}, fmt.Errorf("keys create: %w\n%s", err, &complaint)
	}
	serve := r.serve(ctx, flags)
	// The server calls the store with this on a key's behalf.
	serve.Env = append(os.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token)
	p, err := r.start(serve)
	return target{p.url, strings.TrimSpace(string(key)), maskedOrder}, err
}
