// Package testport chooses ports for programs that a test must tell where to listen.
package testport

import (
	"errors"
	"net"
	"sync"
)

// The system gives ports from 32768 up to any socket that asks, so one of those
// may be gone before the program has started, or while it is down.
const first, last = 21000, 22999

var (
	mu sync.Mutex
	// claims keep other test processes off a port, and leave it free for TCP.
	claims []*net.UDPConn
)

// Reserve returns a TCP port on loopback that stays this process's until it ends.
func Reserve() (int, error) {
	mu.Lock()
	defer mu.Unlock()
	loopback := net.IPv4(127, 0, 0, 1)
	for port := first; port <= last; port++ {
		claim, err := net.ListenUDP("udp", &net.UDPAddr{IP: loopback, Port: port})
		if err != nil {
			continue
		}
		claims = append(claims, claim)
		if listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: loopback, Port: port}); err == nil {
			return port, listener.Close()
		}
	}
	return 0, errors.New("no port for tests is free")
}
