package store

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"sayso/store/pipeline"
)

const (
	// oldestPostgres is the first with idle_session_timeout.
	oldestPostgres  = 14
	connectPatience = 5 * time.Second
	// replyPatience leaves a statement time to wait for a lock.
	replyPatience = lockPatience + 5*time.Second
	// For redialAfter a failure to connect stands for the next tries, so that callers do not each wait for a silent server in turn.
	redialAfter = 100 * time.Millisecond
)

// Every statement has an index to use. Without enable_seqscan = off, one that was prepared while its table was small would
// go on scanning that as it grows. And no commit may be acknowledged before it is on disk, whatever the server's default.
var sessionSettings = fmt.Sprintf(`SET enable_seqscan = off; SET jit = off; SET lock_timeout = %d;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';`, lockPatience.Milliseconds())

// The advisory locks.
const (
	writeLock  = 1 // for each group of writes
	leaderLock = 2 // while a node runs the jobs
	nodeLock   = 3 // shared by all nodes
)

// heldLocks goes on a query for the advisory locks in this database, each with the connection that holds it.
const heldLocks = `FROM pg_locks JOIN pg_stat_activity USING (pid)
	WHERE locktype = 'advisory' AND granted AND database = datid AND datname = current_database()`

// postgresServer makes connections to one database.
type postgresServer struct {
	config *pgconn.Config
	// space is in the names of the locks and of the channel, so that installations in several schemas of one database keep apart.
	space         int64
	poolerChecked atomic.Bool

	mu       sync.Mutex
	failure  error
	failedAt time.Time
}

// CheckURL returns an error unless a Source could have this URL.
func CheckURL(url string) error {
	_, err := parsePostgresURL(url)
	return err
}

// plainURL has no @ but the one that ends its password. With another, a part of that may be taken for a name, which messages show.
var plainURL = regexp.MustCompile(`^postgres(ql)?://([^@/]*@)?[^@]*$`)

func parsePostgresURL(url string) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil || !plainURL.MatchString(url) { // that error quotes the URL, and cannot always tell the password in a faulty one
		return nil, errors.New("it is no PostgreSQL URL that can be used, such as postgres://sayso:PASSWORD@db.example.org/sayso. " +
			"Percent-encode any @, /, # or % in the password or a parameter, and see that the files which it names can be read")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectPatience
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "sayso"
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsPrimary // a standby's rows may be out of date
	return config, nil
}

func postgresName(url string) string {
	config, err := parsePostgresURL(url)
	if err != nil {
		return "PostgreSQL"
	}
	return fmt.Sprintf("the PostgreSQL database %s at %s", config.Database, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))))
}

// connectPostgres returns a first session, once it has seen that the server will do.
func connectPostgres(ctx context.Context, url, settings string) (*postgresSession, error) {
	config, err := parsePostgresURL(url)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	server := &postgresServer{config: config}
	s := server.session(settings)
	var release int
	var encoding, schema string
	err = scanFirst(s, []any{&release, &encoding, &schema},
		`SELECT CAST(current_setting('server_version_num') AS integer) / 10000, current_setting('server_encoding'), coalesce(current_schema(), '')`)
	switch {
	case err != nil:
		err = classify(err)
	case release < oldestPostgres:
		err = fmt.Errorf("it is PostgreSQL %d, and Sayso needs %d or later", release, oldestPostgres)
	case encoding != "UTF8":
		err = fmt.Errorf("its encoding is %s: create the database with ENCODING 'UTF8'", encoding)
	case schema == "":
		err = errors.New("this user has no schema: create the one that search_path names, or make the user the database's owner")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", postgresName(url), err), s.close())
	}
	server.space = int64(crc32.ChecksumIEEE([]byte(schema)) >> 1)
	return s, nil
}

// openPostgresData is connectPostgres for a database that must have been set up.
func openPostgresData(ctx context.Context, url string) (*postgresSession, error) {
	s, err := connectPostgres(ctx, url, "")
	if err != nil {
		return nil, err
	}
	version, err := s.version()
	if err == nil && version == 0 {
		err = ErrEmpty
	}
	if err != nil {
		return nil, errors.Join(classify(err), s.close())
	}
	return s, nil
}

// session returns one that connects when it is first used, with some settings besides the usual.
func (p *postgresServer) session(settings string) *postgresSession {
	dial := func(ctx context.Context) (*pgconn.PgConn, error) { return p.dial(ctx, p.config, settings) }
	return &postgresSession{server: p, conn: pipeline.New(dial, replyPatience), translated: map[string]string{}, inserts: map[string]postgresInsert{}}
}

func (p *postgresServer) dial(ctx context.Context, config *pgconn.Config, settings string) (*pgconn.PgConn, error) {
	if err := p.recentFailure(); err != nil {
		return nil, err
	}
	pg, err := pgconn.ConnectConfig(ctx, config)
	if failure, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		err = dialError{failure}
	}
	if pgconn.Timeout(err) || errors.Is(err, context.DeadlineExceeded) {
		p.noteFailure(err)
	}
	if err != nil {
		return nil, err
	}
	if !p.poolerChecked.Load() {
		err = refuseTransactionPooler(ctx, pg, config)
		p.poolerChecked.Store(err == nil)
	}
	if err == nil {
		err = pg.Exec(ctx, sessionSettings+settings).Close()
	}
	if err != nil {
		return nil, errors.Join(err, pg.Close(ctx))
	}
	return pg, nil
}

// dialError says on one line why each address failed. By default the driver tries each twice, with and without TLS, and reports both.
type dialError struct{ cause *pgconn.ConnectError }

func (e dialError) Unwrap() error { return e.cause }

func (e dialError) Error() string {
	tries := slices.Compact(strings.Split(e.cause.Unwrap().Error(), "\n"))
	var reasons []string
	for i, try := range tries {
		address, lacksTLS := strings.CutSuffix(try, "tls error: server refused TLS connection")
		triedWithout := lacksTLS && i+1 < len(tries) && strings.HasPrefix(tries[i+1], address)
		if !triedWithout {
			reasons = append(reasons, try)
		}
	}
	return strings.Join(reasons, "; ")
}

func (p *postgresServer) recentFailure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.failedAt) < redialAfter {
		return p.failure
	}
	return nil
}

func (p *postgresServer) noteFailure(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failure, p.failedAt = err, time.Now()
}

// lock returns the arguments that name an advisory lock.
func (p *postgresServer) lock(which int) string { return fmt.Sprintf("%d, %d", p.space, which) }

func (p *postgresServer) channel() string { return fmt.Sprint("sayso_", p.space) }

// lockNotAvailable is the error of a statement that has waited out its lock_timeout.
const lockNotAvailable = "55P03"

// hasPostgresCode reports whether the server refused a statement with one of some codes, or of their classes of two characters.
func hasPostgresCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && len(refusal.Code) == 5 && (slices.Contains(codes, refusal.Code) || slices.Contains(codes, refusal.Code[:2]))
}

func isPostgresOutOfReach(err error) bool {
	return errors.Is(err, pipeline.ErrConnection) || hasPostgresCode(err, lockNotAvailable)
}

func isPostgresOverloaded(err error) bool {
	const deadlock, outOfResources, stoppedByOperator, systemError = "40", "53", "57", "58"
	return hasPostgresCode(err, deadlock, outOfResources, stoppedByOperator, systemError)
}

func isPostgresDamage(err error) bool {
	const corruptData, corruptIndex = "XX001", "XX002"
	return hasPostgresCode(err, corruptData, corruptIndex)
}
