package server

import (
	"cmp"
	"hash/maphash"
	"sync"
)

const maxKnownTokens = 4096

// knownTokens remembers who last got in with each token. It lets nobody in: it only
// says whose share a request takes while it is being authenticated.
type knownTokens struct {
	seed    maphash.Seed
	mu      sync.Mutex
	callers map[uint64]string
}

func newKnownTokens() *knownTokens {
	return &knownTokens{seed: maphash.MakeSeed(), callers: map[uint64]string{}}
}

// callerOf returns unknownAgents for a token that has not got in.
func (k *knownTokens) callerOf(token string) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return cmp.Or(k.callers[maphash.String(k.seed, token)], unknownAgents)
}

func (k *knownTokens) remember(token, caller string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.callers) >= maxKnownTokens {
		clear(k.callers)
	}
	if token != "" {
		k.callers[maphash.String(k.seed, token)] = caller
	}
}

func (k *knownTokens) forget(token string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.callers, maphash.String(k.seed, token))
}
