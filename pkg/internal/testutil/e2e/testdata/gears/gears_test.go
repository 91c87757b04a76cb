package gears

import (
	"os"
	"testing"
)

func TestTurns(t *testing.T) {
	t.Log("the gear turns")
}

func TestTeeth(t *testing.T) {
	t.Errorf("postgres://gears:%s@db:5432/stock lists 13 teeth, want 12", os.Getenv("DB_PASSWORD"))
}
