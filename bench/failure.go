package main

import "fmt"

// A failure ends a run, since no figure is of use after one. It is raised only on
// the main goroutine.
type failure struct{ error }

// check raises a failure.
func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// must is check for a call that also gives a value.
func must[T any](value T, err error) T {
	check(err)
	return value
}

// within puts a name before the failure that work raises.
func within(name string, work func()) {
	if err := attempt(work); err != nil {
		check(fmt.Errorf("%s: %w", name, err))
	}
}

// attempt runs work, and returns the failure that it raised.
func attempt(work func()) (err error) {
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case failure:
			err = raised.error
		default:
			panic(raised)
		}
	}()
	work()
	return nil
}
