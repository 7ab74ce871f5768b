package postgrestest

import (
	"bytes"
	"context"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// Network stands between a client and the server, and can be slow or fail.
type Network struct {
	// URL leads through it.
	URL string
	// RoundTrips counts the times that any client has asked for replies.
	RoundTrips atomic.Int64
	// WriterRoundTrips counts those of Sayso's writers alone, from taking the write lock to the commit.
	WriterRoundTrips atomic.Int64

	server   string
	delay    time.Duration
	listener net.Listener

	mu    sync.Mutex
	state State
	// onCommit is told of the next commit, and says whether that reaches the server.
	onCommit func() (reaches bool)
	conns    map[net.Conn]bool
}

// State is what a Network does with connections.
type State int

// The states. One that is Down hangs up on everyone, and one that is Silent drops all that is sent.
const (
	Up State = iota
	Down
	Silent
)

// NewNetwork leads to the database at a URL, and adds a delay to each round trip.
func NewNetwork(databaseURL string, delay time.Duration) (*Network, error) {
	u, err := url.Parse(databaseURL)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	n := &Network{server: u.Host, delay: delay, listener: listener, conns: map[net.Conn]bool{}}
	u.Host = listener.Addr().String()
	n.URL = u.String()
	go n.accept()
	return n, nil
}

// Set changes its state. The connections that it had are lost, though in silence nobody is told.
func (n *Network) Set(state State) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.state = state
	if state == Silent {
		return
	}
	for conn := range n.conns {
		_ = conn.Close() // its other end may have been first
	}
	clear(n.conns)
}

// CutAtCommit has the next commit's client lose its connection, with the commit reaching the server or not. The network then has a state.
func (n *Network) CutAtCommit(reaches bool, then State) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.onCommit = func() bool {
		n.Set(then)
		return reaches
	}
}

// Close ends it.
func (n *Network) Close() {
	_ = n.listener.Close() // it only stops accept
	n.Set(Down)
}

func (n *Network) accept() {
	for {
		client, err := n.listener.Accept()
		if err != nil {
			return
		}
		go n.connect(client)
	}
}

func (n *Network) connect(client net.Conn) {
	defer client.Close()
	n.mu.Lock()
	state := n.state
	n.conns[client] = true
	n.mu.Unlock()
	if state == Down {
		return
	}
	server, err := new(net.Dialer).DialContext(context.Background(), "tcp", n.server)
	if err != nil {
		return
	}
	go n.carryReplies(server, client)
	n.carryStatements(client, server)
	for n.isSilent() { // the server must not learn that the client has gone
		time.Sleep(10 * time.Millisecond)
	}
	// Only this half, since a reset could make the server drop a commit that it has yet to read.
	_ = server.(*net.TCPConn).CloseWrite()
}

func (n *Network) isSilent() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.state == Silent
}

// A client ends what it sends with syncMessage. In a write of Sayso's, the last before that is COMMIT: by name, once it is prepared.
var (
	syncMessage = []byte("S\x00\x00\x00\x04")
	prepareEnd  = []byte("\x00COMMIT\x00")
	// Only a writer prepares this.
	takeWriteLock = []byte("pg_advisory_xact_lock(")
)

func (n *Network) carryStatements(client, server net.Conn) {
	var commitName []byte
	isWriter := false
	for buffer := make([]byte, 1<<16); ; {
		length, err := client.Read(buffer)
		if err != nil {
			return
		}
		sent := buffer[:length]
		isWriter = isWriter || bytes.Contains(sent, takeWriteLock)
		if bytes.HasSuffix(sent, syncMessage) {
			n.beginRoundTrip(isWriter)
		}
		if before, _, found := bytes.Cut(sent, prepareEnd); found {
			commitName = append(append([]byte{0}, before[bytes.LastIndexByte(before, 's'):]...), 0)
		}
		commits := commitName != nil && bytes.Contains(sent[max(0, length-64):], commitName)
		if commits && !n.letCommitPass() || n.isSilent() && !commits {
			continue
		}
		if _, err := server.Write(sent); err != nil {
			return
		}
	}
}

func (n *Network) beginRoundTrip(ofWriter bool) {
	n.RoundTrips.Add(1)
	if ofWriter {
		n.WriterRoundTrips.Add(1)
	}
	time.Sleep(n.delay)
}

func (n *Network) letCommitPass() bool {
	n.mu.Lock()
	onCommit, silent := n.onCommit, n.state == Silent
	n.onCommit = nil
	n.mu.Unlock()
	if onCommit == nil {
		return !silent
	}
	return onCommit()
}

// carryReplies reads on after the client has gone, so that the server finishes what it has been sent.
func (n *Network) carryReplies(server, client net.Conn) {
	defer server.Close()
	for buffer := make([]byte, 1<<16); ; {
		length, err := server.Read(buffer)
		if n.isSilent() && err == nil {
			continue
		}
		if err != nil {
			if !n.isSilent() {
				_ = client.Close() // as the server has
			}
			return
		}
		_, _ = client.Write(buffer[:length]) // it may have gone
	}
}
