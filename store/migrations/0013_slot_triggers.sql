-- A key is destroyed in the transaction in which its row goes or takes another, by whatever statement or cascade.

CREATE TRIGGER slot_is_freed AFTER INSERT ON free_slots BEGIN
    UPDATE slots SET key = zeroblob(60) WHERE seq = new.slot;
END;

CREATE TRIGGER requests_deleted AFTER DELETE ON requests WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER headings_deleted AFTER DELETE ON headings WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER contents_deleted AFTER DELETE ON contents WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER revisions_deleted AFTER DELETE ON revisions WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER recipients_deleted AFTER DELETE ON recipients WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER responses_deleted AFTER DELETE ON responses WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER confirmations_deleted AFTER DELETE ON confirmations WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER approvals_deleted AFTER DELETE ON approvals WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER seats_deleted AFTER DELETE ON seats WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER decisions_deleted AFTER DELETE ON decisions WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER drafts_deleted AFTER DELETE ON drafts WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER draft_versions_deleted AFTER DELETE ON draft_versions WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER files_deleted AFTER DELETE ON files WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER reports_deleted AFTER DELETE ON reports WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER feedback_deleted AFTER DELETE ON feedback WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER sign_ins_deleted AFTER DELETE ON sign_ins WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER audit_deleted AFTER DELETE ON audit WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;

CREATE TRIGGER keys_resealed AFTER UPDATE OF slot ON keys WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER headings_resealed AFTER UPDATE OF slot ON headings WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER contents_resealed AFTER UPDATE OF slot ON contents WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER recipients_resealed AFTER UPDATE OF slot ON recipients WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER approvals_resealed AFTER UPDATE OF slot ON approvals WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER seats_resealed AFTER UPDATE OF slot ON seats WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER reports_resealed AFTER UPDATE OF slot ON reports WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;
CREATE TRIGGER audit_resealed AFTER UPDATE OF slot ON audit WHEN old.slot BEGIN INSERT INTO free_slots VALUES (old.slot); END;

-- Triggers keep the quotas' totals too, since files and drafts also go by cascade.
CREATE TRIGGER file_grows AFTER UPDATE OF size ON files BEGIN
    UPDATE requests SET upload_bytes = upload_bytes + new.size - old.size WHERE seq = new.request_seq;
    UPDATE keys SET upload_bytes = upload_bytes + new.size - old.size WHERE seq = new.key_seq;
END;
CREATE TRIGGER file_goes AFTER DELETE ON files BEGIN
    UPDATE requests SET upload_bytes = upload_bytes - old.size WHERE seq = old.request_seq;
    UPDATE keys SET upload_bytes = upload_bytes - old.size WHERE seq = old.key_seq;
    INSERT INTO dropped_files VALUES (old.seq);
END;
CREATE TRIGGER draft_version_comes AFTER INSERT ON draft_versions BEGIN
    UPDATE requests SET upload_bytes = upload_bytes + new.size WHERE seq = new.request_seq;
    UPDATE keys SET upload_bytes = upload_bytes + new.size WHERE seq = new.key_seq;
END;
CREATE TRIGGER draft_version_goes AFTER DELETE ON draft_versions BEGIN
    UPDATE requests SET upload_bytes = upload_bytes - old.size WHERE seq = old.request_seq;
    UPDATE keys SET upload_bytes = upload_bytes - old.size WHERE seq = old.key_seq;
END;

-- Nothing is compacted any more.
ALTER TABLE site DROP COLUMN deletions;
ALTER TABLE site DROP COLUMN deletions_compacted;
ALTER TABLE site DROP COLUMN compacted_at;
