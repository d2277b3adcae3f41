package self

// Limits is the reply of self.limits.
type Limits struct {
	Caller  string      `json:"caller"`
	Profile string      `json:"profile,omitempty"`
	Paused  bool        `json:"paused"`
	Masked  []string    `json:"masked,omitempty"`
	Hidden  []string    `json:"hidden,omitempty"`
	Limits  []Allowance `json:"limits"`
	Rules   []string    `json:"rules,omitempty"`
}

// An Allowance is one limit. One that is judged for each record has no Left.
type Allowance struct {
	Measure string `json:"measure"`
	Limit   string `json:"limit"`
	Left    string `json:"left,omitempty"`
	// RenewsFrom is when the oldest use stops counting.
	RenewsFrom string `json:"renews_from,omitempty"`
}
