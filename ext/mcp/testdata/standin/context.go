package standin

import "context"

// The engine sets these values, and has no exported way to read them.
type (
	labelKey        struct{}
	operatorViewKey struct{}
)

// WithLabel sets the context's actor label.
func WithLabel(ctx context.Context, label string) context.Context {
	return context.WithValue(ctx, labelKey{}, label)
}

// Label returns the context's actor label.
func Label(ctx context.Context) string {
	label, _ := ctx.Value(labelKey{}).(string)
	return label
}

// WithOperatorView gives the context the operator view.
func WithOperatorView(ctx context.Context) context.Context {
	return context.WithValue(ctx, operatorViewKey{}, true)
}

// HasOperatorView reports whether the context has the operator view.
func HasOperatorView(ctx context.Context) bool {
	return ctx.Value(operatorViewKey{}) != nil
}
