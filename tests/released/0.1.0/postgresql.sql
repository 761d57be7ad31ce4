CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.clients (
    name text NOT NULL,
    webhook_secret text NOT NULL
);
CREATE TABLE public.deliveries (
    id text NOT NULL,
    episode_id text NOT NULL,
    client text NOT NULL,
    url text NOT NULL,
    body text NOT NULL,
    tries integer NOT NULL,
    due_at double precision NOT NULL
);
CREATE TABLE public.edits (
    id text NOT NULL,
    episode_id text NOT NULL,
    token text NOT NULL,
    result json NOT NULL
);
CREATE TABLE public.episodes (
    id text NOT NULL,
    client text NOT NULL,
    created_at double precision NOT NULL,
    external_id text,
    title text,
    language text,
    filename text,
    url text,
    webhook_url text,
    has_transcript boolean NOT NULL,
    digest text,
    source_used_at double precision,
    idempotency_key text,
    fingerprint text,
    show_id text,
    guid text,
    feed_key text,
    published_at double precision,
    artwork_url text,
    transcript_url text,
    duration double precision,
    search text NOT NULL,
    needs_review boolean NOT NULL,
    edit_id text,
    earlier_edits json
);
CREATE TABLE public.history (
    minute bigint NOT NULL,
    done double precision NOT NULL,
    failed double precision NOT NULL,
    audio_seconds double precision NOT NULL,
    download double precision NOT NULL,
    transcribe double precision NOT NULL,
    "analyze" double precision NOT NULL,
    "select" double precision NOT NULL,
    render double precision NOT NULL
);
CREATE TABLE public.jobs (
    id text NOT NULL,
    episode_id text NOT NULL,
    client text NOT NULL,
    main boolean NOT NULL,
    remake boolean NOT NULL,
    show_id text,
    options json NOT NULL,
    priority integer NOT NULL,
    turn bigint NOT NULL,
    held boolean NOT NULL,
    audio_key text NOT NULL,
    token text NOT NULL,
    status text NOT NULL,
    stage text,
    progress double precision NOT NULL,
    attempt integer NOT NULL,
    strikes integer NOT NULL,
    losses integer NOT NULL,
    error_code text,
    error text,
    due_at double precision NOT NULL,
    queued_at double precision NOT NULL,
    finished_at double precision,
    result json
);
CREATE TABLE public.keys (
    digest text NOT NULL,
    name text NOT NULL,
    client text NOT NULL,
    scope text NOT NULL
);
CREATE TABLE public.litter (
    id text NOT NULL,
    folder text NOT NULL,
    due_at double precision NOT NULL
);
CREATE TABLE public.shows (
    id text NOT NULL,
    client text NOT NULL,
    created_at double precision NOT NULL,
    feed_url text NOT NULL,
    address text NOT NULL,
    origin text NOT NULL,
    token text NOT NULL,
    title text NOT NULL,
    search text NOT NULL,
    feed_language text,
    artwork_url text,
    link text,
    author text,
    category text,
    explicit boolean NOT NULL,
    seconds double precision NOT NULL,
    style text NOT NULL,
    language text,
    blocked_phrases json NOT NULL,
    webhook_url text,
    opted_out boolean NOT NULL,
    paused boolean NOT NULL,
    conditions json NOT NULL,
    polled_at double precision,
    poll_error text,
    poll_due_at double precision NOT NULL
);
CREATE TABLE public.takedowns (
    origin text NOT NULL,
    feed_key text NOT NULL
);
CREATE TABLE public.totals (
    name text NOT NULL,
    label text NOT NULL,
    value double precision NOT NULL
);
CREATE TABLE public.workers (
    name text NOT NULL,
    device text NOT NULL,
    seen_at double precision NOT NULL
);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.clients VALUES ('acme', 'whsec_PER/8IgYzGqDmV4S60OmByM0oV3Y3W6FEQk87GyLfSU=');
INSERT INTO public.edits VALUES ('066413e3d18c23fd3f5ae308', '066413e34c7d9e3671d8ee04', '4e59ac2d450e673fb618768be4495949', '{"duration": 1.774, "language": "en", "clips": [{"start": 7.168, "end": 8.192, "text": "Now, back to the show.", "reason": "Chosen by an editor.", "score": 0.0}], "runners_up": [{"start": 7.168, "end": 20.0, "text": "Now, back to the show. Today we tell the story of the Great Malassus Flood. The day when a wave of syrup destroyed a neighborhood in Boston. We''ll find out why it happened, why it was so deadly, and how it changed the", "reason": "The best of what was left to fill the time.", "score": 0.004}], "method": "editor", "review": [], "warnings": [], "timings": {"render": 0.142}, "bytes": 29327, "analysis": "3e78746ba77fc1a0aae2b7ef"}');
INSERT INTO public.episodes VALUES ('066413e34c7d9e3671d8ee04', 'acme', 1798886440.8611126, 'ep-1', 'Flood', NULL, 'flood.opus', NULL, NULL, false, 'cffe4e56744914a44aed4a8faf3c31c654531db6ea9be586932e91e7d280f990', 1798886449.7249813, NULL, '535967c83849bc20fea90ce725beb6c6cf37aeefa73f136b8bb53d8559cf2909', NULL, NULL, NULL, NULL, NULL, NULL, 20, 'flood flood.opus ep-1', false, '066413e3d18c23fd3f5ae308', '[null]');
INSERT INTO public.episodes VALUES ('066413e3db1801bece986249', 'acme', 1798886450.20675, NULL, 'Episode 1', 'en', NULL, 'http://podcast.example/show.opus', NULL, false, '27b6295091aa3157e8190a7d2979d964292ff389cec98ce803b8b2b00162b1ca', 1798886451.1110127, NULL, NULL, '066413e3db06ec53ec297063', 'guid-1', 'c1ce8282f097d63fd8eb33f7daba41a7', 1600086400, NULL, NULL, 9, 'episode 1 a show', true, NULL, NULL);
INSERT INTO public.episodes VALUES ('066413e4090b45d135aa2572', 'acme', 1798886453.2181652, NULL, 'Later', NULL, 'later.opus', NULL, NULL, false, 'a83c616830e9e7ff9ba2681fc0f01b95dd212968fe60d7d9b3e4bfb578933e07', 1798886453.218331, NULL, 'b333fa097b32f9db3d8a6b393363951659598082d073bf823b86a60742bf4355', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'later later.opus', false, NULL, NULL);
INSERT INTO public.history VALUES (29981440, 2, 0, 29, 0.033, 1.576, 0.359, 0.057999999999999996, 0.348);
INSERT INTO public.jobs VALUES ('066413e34cc1276a2cbc8744', '066413e34c7d9e3671d8ee04', 'acme', true, false, NULL, '{"seconds": 60.0, "style": "trailer", "top_k": null, "language": null, "title": "Flood"}', 1, 0, false, 'd1b63114a573578603cc4a08fa32836055d90d2501d460a0aefa4a6b33e51001', '03afec8a8cf7a9d920c795b21aad61b0', 'done', NULL, 1, 1, 0, 0, NULL, NULL, 1798886453.1179838, 1798886440.8810139, 1798886449.414985, '{"duration": 13.582, "language": "en", "clips": [{"start": 7.168, "end": 20.0, "text": "Now, back to the show. Today we tell the story of the Great Malassus Flood. The day when a wave of syrup destroyed a neighborhood in Boston. We''ll find out why it happened, why it was so deadly, and how it changed the", "reason": "The best of what was left to fill the time.", "score": 0.004}], "runners_up": [], "method": "bertsum-english", "review": ["No moment of the episode stands out.", "The trailer is short."], "warnings": ["The trailer is shorter than the 60 s asked for, because the episode has only about 14 s of speech that fits it."], "timings": {"transcribe": 0.997, "analyze": 0.3, "select": 0.047, "render": 0.256}, "bytes": 218244, "analysis": "3e78746ba77fc1a0aae2b7ef"}');
INSERT INTO public.jobs VALUES ('066413e3db181796fadebb46', '066413e3db1801bece986249', 'acme', true, false, '066413e3db06ec53ec297063', '{"seconds": 45.0, "style": "trailer", "top_k": null, "language": "en", "title": "Episode 1"}', 2, 0, false, 'e3e700f946814bdba0fc9ba0c377d8849f0dcdb00c23c0713ed69293f14c3b54', '953a29c460cb9015d4197763c76dbd9c', 'done', NULL, 1, 1, 0, 0, NULL, NULL, 1798886454.9429991, 1798886450.20798, 1798886451.1090012, '{"duration": 9.54, "language": "en", "clips": [{"start": 0.0, "end": 8.864, "text": "way that cities are built. So take me there. When was this? It was January, 1919. A steel tank.", "reason": "The best of what was left to fill the time.", "score": 0.035}], "runners_up": [], "method": "bertsum-english", "review": ["No moment of the episode stands out.", "A clip may not make sense on its own.", "The trailer is short."], "warnings": ["The trailer is shorter than the 45 s asked for, because the episode has only about 10 s of speech that fits it."], "timings": {"transcribe": 0.579, "analyze": 0.059, "select": 0.011, "render": 0.092, "download": 0.033}, "bytes": 153883, "analysis": "d9332f1e7db3c83791b8de22"}');
INSERT INTO public.jobs VALUES ('066413e409221d82b80a1ccb', '066413e4090b45d135aa2572', 'acme', true, false, NULL, '{"seconds": 30.0, "style": "trailer", "top_k": null, "language": null, "title": "Later"}', 1, 0, false, '8801f562e4c350b34007004192b7f5a3ac95a2c4130658ef1d895af951e0cda1', '3b3ce409bda2e4e84f1884e62a253c87', 'queued', NULL, 0, 0, 0, 0, NULL, NULL, 1798886453.2249823, 1798886453.2249823, NULL, NULL);
INSERT INTO public.keys VALUES ('fce563238bc30f5c08fa93a8411e6a035b441881869fcf7597ecd7b68b16566f', '117b7dd5', 'acme', 'write');
INSERT INTO public.shows VALUES ('066413e3db06ec53ec297063', 'acme', 1798886450.2023754, 'http://podcast.example/feed.xml', '9642c8444a54c2bd0ae5ee55c32c6c7420a123ba5f74249b67aece55aadbdcc8', '9642c8444a54c2bd0ae5ee55c32c6c7420a123ba5f74249b67aece55aadbdcc8', '088a33fa16685e80d47f46174c0c1dc6', 'A show', 'a show', 'en', NULL, NULL, NULL, NULL, false, 45, 'trailer', NULL, '["promo code"]', NULL, false, false, '{"If-Modified-Since": "Sat, 02 Jan 2027 10:40:50 GMT"}', 1798886450.2050028, NULL, 1798887350.2050028);
INSERT INTO public.totals VALUES ('ended', 'done', 2);
INSERT INTO public.totals VALUES ('audio_seconds', '', 29);
INSERT INTO public.totals VALUES ('stage_seconds', 'transcribe', 1.576);
INSERT INTO public.totals VALUES ('stage_runs', 'transcribe', 2);
INSERT INTO public.totals VALUES ('stage_seconds', 'analyze', 0.359);
INSERT INTO public.totals VALUES ('stage_runs', 'analyze', 2);
INSERT INTO public.totals VALUES ('stage_seconds', 'select', 0.057999999999999996);
INSERT INTO public.totals VALUES ('stage_runs', 'select', 2);
INSERT INTO public.totals VALUES ('stage_seconds', 'render', 0.348);
INSERT INTO public.totals VALUES ('stage_runs', 'render', 2);
INSERT INTO public.totals VALUES ('stage_seconds', 'download', 0.033);
INSERT INTO public.totals VALUES ('stage_runs', 'download', 1);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.clients
    ADD CONSTRAINT clients_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.edits
    ADD CONSTRAINT edits_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.episodes
    ADD CONSTRAINT episodes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (minute);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.litter
    ADD CONSTRAINT litter_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.shows
    ADD CONSTRAINT shows_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.takedowns
    ADD CONSTRAINT takedowns_pkey PRIMARY KEY (origin, feed_key);
ALTER TABLE ONLY public.totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (name, label);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);
CREATE UNIQUE INDEX episodes_by_external_id ON public.episodes USING btree (external_id, client);
CREATE UNIQUE INDEX episodes_by_idempotency_key ON public.episodes USING btree (idempotency_key, client);
CREATE INDEX episodes_by_show ON public.episodes USING btree (show_id, client, id);
CREATE INDEX episodes_searched ON public.episodes USING btree (client, id, search);
CREATE INDEX episodes_to_review ON public.episodes USING btree (client, needs_review, id);
CREATE INDEX ix_deliveries_due_at ON public.deliveries USING btree (due_at);
CREATE INDEX ix_deliveries_episode_id ON public.deliveries USING btree (episode_id);
CREATE INDEX ix_edits_episode_id ON public.edits USING btree (episode_id);
CREATE UNIQUE INDEX ix_edits_token ON public.edits USING btree (token);
CREATE INDEX ix_episodes_source_used_at ON public.episodes USING btree (source_used_at);
CREATE INDEX ix_jobs_audio_key ON public.jobs USING btree (audio_key);
CREATE INDEX ix_jobs_episode_id ON public.jobs USING btree (episode_id);
CREATE UNIQUE INDEX ix_jobs_token ON public.jobs USING btree (token);
CREATE UNIQUE INDEX ix_keys_name ON public.keys USING btree (name);
CREATE INDEX ix_litter_due_at ON public.litter USING btree (due_at);
CREATE UNIQUE INDEX ix_shows_address ON public.shows USING btree (address);
CREATE INDEX ix_shows_poll_due_at ON public.shows USING btree (poll_due_at);
CREATE UNIQUE INDEX ix_shows_token ON public.shows USING btree (token);
CREATE INDEX jobs_by_show ON public.jobs USING btree (show_id, client, status, main, episode_id, priority, held);
CREATE INDEX jobs_counted ON public.jobs USING btree (client, status, priority, show_id, turn);
CREATE INDEX jobs_in_line ON public.jobs USING btree (status, held, priority, turn, id, queued_at);
CREATE INDEX jobs_listed_by_status ON public.jobs USING btree (client, status, main, episode_id, error_code);
CREATE UNIQUE INDEX jobs_running_once ON public.jobs USING btree (audio_key) WHERE (status = 'running'::text);
CREATE INDEX shows_listed ON public.shows USING btree (client, id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_episode_id_fkey FOREIGN KEY (episode_id) REFERENCES public.episodes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.edits
    ADD CONSTRAINT edits_episode_id_fkey FOREIGN KEY (episode_id) REFERENCES public.episodes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.episodes
    ADD CONSTRAINT episodes_show_id_fkey FOREIGN KEY (show_id) REFERENCES public.shows(id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_episode_id_fkey FOREIGN KEY (episode_id) REFERENCES public.episodes(id) ON DELETE CASCADE;
