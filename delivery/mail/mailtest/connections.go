package mailtest

import (
	"bytes"
	"net"
)

// Connections counts a server's.
type Connections struct{ Open, MostAtOnce, Total int }

// Connections returns the counts so far.
func (s *Server) Connections() Connections {
	s.mu.Lock()
	defer s.mu.Unlock()
	counts := s.connections
	counts.Open = len(s.open)
	return counts
}

// HangUp closes every connection without a word.
func (s *Server) HangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for conn := range s.open {
		_ = conn.Close() // the client may have been quicker
	}
	clear(s.open)
}

type countingListener struct {
	net.Listener
	server *Server
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	s := l.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open[conn] = true
	s.connections.Total++
	s.connections.MostAtOnce = max(s.connections.MostAtOnce, len(s.open))
	return countedConn{conn, s}, nil
}

type countedConn struct {
	net.Conn
	server *Server
}

// Write ends the count before a farewell that it can read, as the client may connect again at once.
func (c countedConn) Write(p []byte) (int, error) {
	if bytes.HasPrefix(p, []byte("221 ")) {
		c.uncount()
	}
	return c.Conn.Write(p)
}

func (c countedConn) Close() error {
	c.uncount()
	return c.Conn.Close()
}

func (c countedConn) uncount() {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	delete(c.server.open, c.Conn)
}
