// A stand-in for tests, not GoCommerce. ../../standin.mod supplies what it imports.
module github.com/itswadesh/gocommerce

go 1.26
