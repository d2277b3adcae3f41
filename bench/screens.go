package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// timeScreens times what the console's screens load, and the export of a month.
func timeScreens(ctx context.Context, p process) {
	api := strings.TrimSuffix(p.url, "/mcp") + "/api/admin/x/mcp/"
	for _, route := range []string{"overview", "activity?period=30d", "activity?q=GC-000007", "month", "export?period=30d"} {
		var took []time.Duration
		var reply bytes.Buffer
		for range 3 {
			started := time.Now()
			check(send(ctx, http.MethodGet, withToken(api+route), "", &reply))
			took = append(took, time.Since(started))
		}
		fmt.Printf("console in %8s, %8d bytes, with a peak of %.1f MB so far: %s\n", median(took).Round(100*time.Microsecond), reply.Len(), p.megabytes("VmHWM"), route)
	}
}
