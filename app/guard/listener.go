package guard

import (
	"errors"
	"net"
	"time"
)

// Accept returns the next connection that there is room for.
func (l *Connections) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if admitted := l.await(conn); admitted != nil {
			return admitted, nil
		}
		_ = conn.Close() // it is refused either way
	}
}

// Close also ends an Accept that waits for room.
func (l *Connections) Close() error {
	l.closeOnce.Do(func() { close(l.closed) })
	return l.Listener.Close()
}

// await returns nil for a connection that is refused.
func (l *Connections) await(conn net.Conn) *connection {
	for {
		admitted, queues := l.admit(conn)
		if !queues {
			return admitted
		}
		select {
		case <-l.freed:
		case <-time.After(idleGrace / 5):
		case <-l.closed:
			return nil
		}
	}
}

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if !c.busy.Load() && c.head.Add(int64(n)) > longHead {
		c.owner.countLongHead(c, n)
	}
	return n, err
}

func (c *connection) Close() error {
	c.owner.mu.Lock()
	c.owner.forget(c)
	c.owner.mu.Unlock()
	return c.Conn.Close()
}

// CloseWrite lets net/http get a refusal to a caller who is still sending.
func (c *connection) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return errors.ErrUnsupported
}
