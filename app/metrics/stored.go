package metrics

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"sayso/app/disk"
	"sayso/app/wire"
	"sayso/store"
)

// activityCounters are by store.Activity's What.
func activityCounters() map[string]string {
	return map[string]string{
		string(wire.ModeForm):       `sayso_requests_created_total{mode="form"}`,
		string(wire.ModeApproval):   `sayso_requests_created_total{mode="approval"}`,
		string(wire.EventSubmitted): `sayso_responses_total`,
		string(wire.EventCompleted): `sayso_requests_ended_total{status="complete"}`,
		string(wire.EventExpired):   `sayso_requests_ended_total{status="expired"}`,
		string(wire.EventClosed):    `sayso_requests_ended_total{status="closed"}`,
	}
}

// readStore counts from the rows, and not where they are written: that takes in
// what other processes do, and adds nothing to an answer's way.
func (m *Metrics) readStore(ctx context.Context) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.parts.DB.Read(ctx, func(tx *store.Tx) error {
		mark, err := tx.Mark()
		if err != nil {
			return err
		}
		activity, err := tx.ActivitySince(m.mark)
		if err != nil {
			return err
		}
		m.mark = mark
		for _, a := range activity {
			if name, ok := activityCounters()[a.What]; ok {
				counter := m.stored.GetOrCreateCounter(name)
				counter.Set(counter.Get() + a.Count)
			}
		}
		if err := m.readGateCounts(tx); err != nil {
			return err
		}
		return errors.Join(m.readQueues(tx), m.readServer(tx))
	})
}

// readServer is readDisk for a shared database.
func (m *Metrics) readServer(tx *store.Tx) error {
	if !m.parts.Source.IsShared() {
		return nil
	}
	size, sizeErr := tx.Bytes()
	nodes, nodesErr := tx.Nodes()
	if err := errors.Join(sizeErr, nodesErr); err != nil {
		return err
	}
	m.storedGauge("sayso_database_size_bytes", float64(size))
	m.storedGauge("sayso_nodes", float64(len(nodes)))
	return nil
}

func (m *Metrics) readQueues(tx *store.Tx) error {
	now := m.parts.Clock.Now()
	inUse, err := tx.KindsInUse(store.AllKeys())
	if err != nil {
		return err
	}
	for _, kind := range inUse {
		m.kinds[kind] = true
	}
	for kind := range m.kinds {
		q, err := tx.Queue(kind, now)
		if err != nil {
			return err
		}
		label := fmt.Sprintf("{kind=%q}", kind)
		m.storedGauge("sayso_queue_depth"+label, float64(q.Due))
		m.storedGauge("sayso_queue_age_seconds"+label, q.Age(now).Seconds())
		m.storedGauge("sayso_deliveries_retrying"+label, float64(q.Retrying))
		m.storedGauge("sayso_deliveries_failed"+label, float64(q.Failed))
	}
	return nil
}

func (m *Metrics) readDisk() {
	database := filepath.Join(m.parts.Source.Dir, store.FileName)
	m.gauge("sayso_database_size_bytes", float64(disk.SizeOf(database)))
	m.gauge("sayso_database_wal_size_bytes", float64(disk.SizeOf(database+"-wal")))
	if free, err := disk.Free(m.parts.Source.Dir); err == nil {
		m.gauge("sayso_disk_free_bytes", float64(free))
	}
}
