BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE clients (
	name TEXT NOT NULL, 
	webhook_secret TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "clients" VALUES('acme','whsec_PER/8IgYzGqDmV4S60OmByM0oV3Y3W6FEQk87GyLfSU=');
CREATE TABLE deliveries (
	id TEXT NOT NULL, 
	episode_id TEXT NOT NULL, 
	client TEXT NOT NULL, 
	url TEXT NOT NULL, 
	body TEXT NOT NULL, 
	tries INTEGER NOT NULL, 
	due_at DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(episode_id) REFERENCES episodes (id) ON DELETE CASCADE
);
CREATE TABLE edits (
	id TEXT NOT NULL, 
	episode_id TEXT NOT NULL, 
	token TEXT NOT NULL, 
	result JSON NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(episode_id) REFERENCES episodes (id) ON DELETE CASCADE
);
INSERT INTO "edits" VALUES('066413e3d18c23fd3f5ae308','066413e34c7d9e3671d8ee04','4e59ac2d450e673fb618768be4495949','{"duration": 1.774, "language": "en", "clips": [{"start": 7.168, "end": 8.192, "text": "Now, back to the show.", "reason": "Chosen by an editor.", "score": 0.0}], "runners_up": [{"start": 7.168, "end": 20.0, "text": "Now, back to the show. Today we tell the story of the Great Malassus Flood. The day when a wave of syrup destroyed a neighborhood in Boston. We''ll find out why it happened, why it was so deadly, and how it changed the", "reason": "The best of what was left to fill the time.", "score": 0.004}], "method": "editor", "review": [], "warnings": [], "timings": {"render": 0.142}, "bytes": 29327, "analysis": "3e78746ba77fc1a0aae2b7ef"}');
CREATE TABLE episodes (
	id TEXT NOT NULL, 
	client TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	external_id TEXT, 
	title TEXT, 
	language TEXT, 
	filename TEXT, 
	url TEXT, 
	webhook_url TEXT, 
	has_transcript BOOLEAN NOT NULL, 
	digest TEXT, 
	source_used_at DOUBLE, 
	idempotency_key TEXT, 
	fingerprint TEXT, 
	show_id TEXT, 
	guid TEXT, 
	feed_key TEXT, 
	published_at DOUBLE, 
	artwork_url TEXT, 
	transcript_url TEXT, 
	duration DOUBLE, 
	search TEXT NOT NULL, 
	needs_review BOOLEAN NOT NULL, 
	edit_id TEXT, 
	earlier_edits JSON, 
	PRIMARY KEY (id), 
	FOREIGN KEY(show_id) REFERENCES shows (id)
);
INSERT INTO "episodes" VALUES('066413e34c7d9e3671d8ee04','acme',1.79888644086111259461e+09,'ep-1','Flood',NULL,'flood.opus',NULL,NULL,0,'cffe4e56744914a44aed4a8faf3c31c654531db6ea9be586932e91e7d280f990',1.79888644972498130793e+09,NULL,'535967c83849bc20fea90ce725beb6c6cf37aeefa73f136b8bb53d8559cf2909',NULL,NULL,NULL,NULL,NULL,NULL,20.0,'flood flood.opus ep-1',0,'066413e3d18c23fd3f5ae308','[null]');
INSERT INTO "episodes" VALUES('066413e3db1801bece986249','acme',1798886450.20675,NULL,'Episode 1','en',NULL,'http://podcast.example/show.opus',NULL,0,'27b6295091aa3157e8190a7d2979d964292ff389cec98ce803b8b2b00162b1ca',1.79888645111101269724e+09,NULL,NULL,'066413e3db06ec53ec297063','guid-1','c1ce8282f097d63fd8eb33f7daba41a7',1600086400.0,NULL,NULL,9.0,'episode 1 a show',1,NULL,NULL);
INSERT INTO "episodes" VALUES('066413e4090b45d135aa2572','acme',1.79888645321816515918e+09,NULL,'Later',NULL,'later.opus',NULL,NULL,0,'a83c616830e9e7ff9ba2681fc0f01b95dd212968fe60d7d9b3e4bfb578933e07',1.79888645321833109862e+09,NULL,'b333fa097b32f9db3d8a6b393363951659598082d073bf823b86a60742bf4355',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'later later.opus',0,NULL,NULL);
CREATE TABLE history (
	minute BIGINT NOT NULL, 
	done DOUBLE NOT NULL, 
	failed DOUBLE NOT NULL, 
	audio_seconds DOUBLE NOT NULL, 
	download DOUBLE NOT NULL, 
	transcribe DOUBLE NOT NULL, 
	"analyze" DOUBLE NOT NULL, 
	"select" DOUBLE NOT NULL, 
	render DOUBLE NOT NULL, 
	PRIMARY KEY (minute)
);
INSERT INTO "history" VALUES(29981440,2.0,0.0,29.0,0.033,1.576,0.359,5.79999999999999960031e-02,0.348);
CREATE TABLE jobs (
	id TEXT NOT NULL, 
	episode_id TEXT NOT NULL, 
	client TEXT NOT NULL, 
	main BOOLEAN NOT NULL, 
	remake BOOLEAN NOT NULL, 
	show_id TEXT, 
	options JSON NOT NULL, 
	priority INTEGER NOT NULL, 
	turn BIGINT NOT NULL, 
	held BOOLEAN NOT NULL, 
	audio_key TEXT NOT NULL, 
	token TEXT NOT NULL, 
	status TEXT NOT NULL, 
	stage TEXT, 
	progress DOUBLE NOT NULL, 
	attempt INTEGER NOT NULL, 
	strikes INTEGER NOT NULL, 
	losses INTEGER NOT NULL, 
	error_code TEXT, 
	error TEXT, 
	due_at DOUBLE NOT NULL, 
	queued_at DOUBLE NOT NULL, 
	finished_at DOUBLE, 
	result JSON, 
	PRIMARY KEY (id), 
	FOREIGN KEY(episode_id) REFERENCES episodes (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES('066413e34cc1276a2cbc8744','066413e34c7d9e3671d8ee04','acme',1,0,NULL,'{"seconds": 60.0, "style": "trailer", "top_k": null, "language": null, "title": "Flood"}',1,0,0,'d1b63114a573578603cc4a08fa32836055d90d2501d460a0aefa4a6b33e51001','03afec8a8cf7a9d920c795b21aad61b0','done',NULL,1.0,1,0,0,NULL,NULL,1.79888645311798381809e+09,1.7988864408810138702e+09,1.79888644941498494151e+09,'{"duration": 13.582, "language": "en", "clips": [{"start": 7.168, "end": 20.0, "text": "Now, back to the show. Today we tell the story of the Great Malassus Flood. The day when a wave of syrup destroyed a neighborhood in Boston. We''ll find out why it happened, why it was so deadly, and how it changed the", "reason": "The best of what was left to fill the time.", "score": 0.004}], "runners_up": [], "method": "bertsum-english", "review": ["No moment of the episode stands out.", "The trailer is short."], "warnings": ["The trailer is shorter than the 60 s asked for, because the episode has only about 14 s of speech that fits it."], "timings": {"transcribe": 0.997, "analyze": 0.3, "select": 0.047, "render": 0.256}, "bytes": 218244, "analysis": "3e78746ba77fc1a0aae2b7ef"}');
INSERT INTO "jobs" VALUES('066413e3db181796fadebb46','066413e3db1801bece986249','acme',1,0,'066413e3db06ec53ec297063','{"seconds": 45.0, "style": "trailer", "top_k": null, "language": "en", "title": "Episode 1"}',2,0,0,'e3e700f946814bdba0fc9ba0c377d8849f0dcdb00c23c0713ed69293f14c3b54','953a29c460cb9015d4197763c76dbd9c','done',NULL,1.0,1,0,0,NULL,NULL,1.7988864549429991245e+09,1798886450.20798,1.79888645110900115969e+09,'{"duration": 9.54, "language": "en", "clips": [{"start": 0.0, "end": 8.864, "text": "way that cities are built. So take me there. When was this? It was January, 1919. A steel tank.", "reason": "The best of what was left to fill the time.", "score": 0.035}], "runners_up": [], "method": "bertsum-english", "review": ["No moment of the episode stands out.", "A clip may not make sense on its own.", "The trailer is short."], "warnings": ["The trailer is shorter than the 45 s asked for, because the episode has only about 10 s of speech that fits it."], "timings": {"transcribe": 0.579, "analyze": 0.059, "select": 0.011, "render": 0.092, "download": 0.033}, "bytes": 153883, "analysis": "d9332f1e7db3c83791b8de22"}');
INSERT INTO "jobs" VALUES('066413e409221d82b80a1ccb','066413e4090b45d135aa2572','acme',1,0,NULL,'{"seconds": 30.0, "style": "trailer", "top_k": null, "language": null, "title": "Later"}',1,0,0,'8801f562e4c350b34007004192b7f5a3ac95a2c4130658ef1d895af951e0cda1','3b3ce409bda2e4e84f1884e62a253c87','queued',NULL,0.0,0,0,0,NULL,NULL,1.79888645322498226162e+09,1.79888645322498226162e+09,NULL,NULL);
CREATE TABLE keys (
	digest TEXT NOT NULL, 
	name TEXT NOT NULL, 
	client TEXT NOT NULL, 
	scope TEXT NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "keys" VALUES('fce563238bc30f5c08fa93a8411e6a035b441881869fcf7597ecd7b68b16566f','117b7dd5','acme','write');
CREATE TABLE litter (
	id TEXT NOT NULL, 
	folder TEXT NOT NULL, 
	due_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE shows (
	id TEXT NOT NULL, 
	client TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	feed_url TEXT NOT NULL, 
	address TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	token TEXT NOT NULL, 
	title TEXT NOT NULL, 
	search TEXT NOT NULL, 
	feed_language TEXT, 
	artwork_url TEXT, 
	link TEXT, 
	author TEXT, 
	category TEXT, 
	explicit BOOLEAN NOT NULL, 
	seconds DOUBLE NOT NULL, 
	style TEXT NOT NULL, 
	language TEXT, 
	blocked_phrases JSON NOT NULL, 
	webhook_url TEXT, 
	opted_out BOOLEAN NOT NULL, 
	paused BOOLEAN NOT NULL, 
	conditions JSON NOT NULL, 
	polled_at DOUBLE, 
	poll_error TEXT, 
	poll_due_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "shows" VALUES('066413e3db06ec53ec297063','acme',1.79888645020237541204e+09,'http://podcast.example/feed.xml','9642c8444a54c2bd0ae5ee55c32c6c7420a123ba5f74249b67aece55aadbdcc8','9642c8444a54c2bd0ae5ee55c32c6c7420a123ba5f74249b67aece55aadbdcc8','088a33fa16685e80d47f46174c0c1dc6','A show','a show','en',NULL,NULL,NULL,NULL,0,45.0,'trailer',NULL,'["promo code"]',NULL,0,0,'{"If-Modified-Since": "Sat, 02 Jan 2027 10:40:50 GMT"}',1.79888645020500278475e+09,NULL,1.7988873502050027847e+09);
CREATE TABLE takedowns (
	origin TEXT NOT NULL, 
	feed_key TEXT NOT NULL, 
	PRIMARY KEY (origin, feed_key)
);
CREATE TABLE totals (
	name TEXT NOT NULL, 
	label TEXT NOT NULL, 
	value DOUBLE NOT NULL, 
	PRIMARY KEY (name, label)
);
INSERT INTO "totals" VALUES('ended','done',2.0);
INSERT INTO "totals" VALUES('audio_seconds','',29.0);
INSERT INTO "totals" VALUES('stage_seconds','transcribe',1.576);
INSERT INTO "totals" VALUES('stage_runs','transcribe',2.0);
INSERT INTO "totals" VALUES('stage_seconds','analyze',0.359);
INSERT INTO "totals" VALUES('stage_runs','analyze',2.0);
INSERT INTO "totals" VALUES('stage_seconds','select',5.79999999999999960031e-02);
INSERT INTO "totals" VALUES('stage_runs','select',2.0);
INSERT INTO "totals" VALUES('stage_seconds','render',0.348);
INSERT INTO "totals" VALUES('stage_runs','render',2.0);
INSERT INTO "totals" VALUES('stage_seconds','download',0.033);
INSERT INTO "totals" VALUES('stage_runs','download',1.0);
CREATE TABLE workers (
	name TEXT NOT NULL, 
	device TEXT NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	PRIMARY KEY (name)
);
CREATE UNIQUE INDEX ix_keys_name ON keys (name);
CREATE INDEX ix_litter_due_at ON litter (due_at);
CREATE UNIQUE INDEX ix_shows_address ON shows (address);
CREATE INDEX ix_shows_poll_due_at ON shows (poll_due_at);
CREATE UNIQUE INDEX ix_shows_token ON shows (token);
CREATE INDEX shows_listed ON shows (client, id);
CREATE UNIQUE INDEX episodes_by_external_id ON episodes (external_id, client);
CREATE UNIQUE INDEX episodes_by_idempotency_key ON episodes (idempotency_key, client);
CREATE INDEX episodes_by_show ON episodes (show_id, client, id);
CREATE INDEX episodes_searched ON episodes (client, id, search);
CREATE INDEX episodes_to_review ON episodes (client, needs_review, id);
CREATE INDEX ix_episodes_source_used_at ON episodes (source_used_at);
CREATE INDEX ix_deliveries_due_at ON deliveries (due_at);
CREATE INDEX ix_deliveries_episode_id ON deliveries (episode_id);
CREATE INDEX ix_edits_episode_id ON edits (episode_id);
CREATE UNIQUE INDEX ix_edits_token ON edits (token);
CREATE INDEX ix_jobs_audio_key ON jobs (audio_key);
CREATE INDEX ix_jobs_episode_id ON jobs (episode_id);
CREATE UNIQUE INDEX ix_jobs_token ON jobs (token);
CREATE INDEX jobs_by_show ON jobs (show_id, client, status, main, episode_id, priority, held);
CREATE INDEX jobs_counted ON jobs (client, status, priority, show_id, turn);
CREATE INDEX jobs_in_line ON jobs (status, held, priority, turn, id, queued_at);
CREATE INDEX jobs_listed_by_status ON jobs (client, status, main, episode_id, error_code);
CREATE UNIQUE INDEX jobs_running_once ON jobs (audio_key) WHERE status = 'running';
COMMIT;
