// Package version says which release this is.
package version

import "runtime/debug"

const modulePath = "github.com/gocommerce-mcp/gocommerce-mcp"

// release is set by the linker in release builds.
var release string

// Current returns this module's version, also inside an embedder's binary.
func Current() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == modulePath && m.Replace == nil && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}
