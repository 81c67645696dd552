using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using OpenRA;
using OpenRA.Mods.Common.Traits;
using OpenRA.Network;
using OpenRA.Primitives;
using OpenRA.Support;
using OpenRA.Traits;

namespace Stavka.Host
{
	[Desc("Seeds the unsynchronised generator that bots draw on, before any player exists, so that a match repeats exactly.")]
	[TraitLocation(SystemActors.World)]
	public sealed class StavkaSeederInfo : TraitInfo
	{
		public override object Create(ActorInitializer init)
		{
			Internals.SeedLocalRandom(init.World, init.World.LobbyInfo.GlobalSettings.RandomSeed);
			return new StavkaSeeder();
		}
	}

	public sealed class StavkaSeeder { }

	/// <summary>One match, from its lobby to its result. An engine exception ends the process.</summary>
	public sealed class Match
	{
		const string Person = "person";
		const int HostIndex = 1;

		readonly JsonObject request;
		readonly JsonObject[] seats;
		readonly List<(Player Player, Census Census)> censuses = new();

		public Match(JsonObject request)
		{
			this.request = request;
			seats = request.Objects("seats");
		}

		public JsonWriter Play()
		{
			var (map, rules) = Maps.Load(request.Text("map_path"));
			var replay = request.Has("replay") ? new Replay(request.Text("replay")) : null;
			using var manager = new OrderManager((IConnection)replay ?? new EchoConnection());
			Internals.SetOrderManager(manager);
			Internals.SkipSyncHashes(manager);
			FillLobby(manager.LobbyInfo, map, rules);
			Game.CosmeticRandom = new MersenneTwister(request.Int("seed"));

			var world = manager.World = Versions.NewWorld(map, manager);
			if (replay != null)
				replay.World = world;

			using var renderer = Internals.NewWorldRenderer(world);
			world.LoadComplete(renderer);
			manager.StartGame();
			world.PostLoadComplete(renderer);

			var players = seats.Select((_, i) => world.Players.Single(p => p.Playable && p.ClientIndex == ClientIndex(i))).ToArray();
			var scenario = new Scenario(request.Object("scenario"), players);
			using var company = new Company(request.Object("scenario"), players);
			var lean = request.Flag("lean") ? new LeanTicks(world) : null;
			var clock = Stopwatch.StartNew();
			int maxTicks = request.Int("max_ticks"), pace = request.Int("tick_ms", 0), censusTicks = request.Int("census_ticks");
			while (world.WorldTick < maxTicks && !Decided(players) && !scenario.Over)
			{
				scenario.Tick(world);
				company.Tick(manager);
				lean?.Tidy();
				Headless.Step(manager);
				if (world.WorldTick > 0 && world.WorldTick % censusTicks == 0)
					censuses.AddRange(players.Select(player => (player, new Census(player))));
				if (world.Paused && !Decided(players))
					throw new InvalidOperationException("the map stopped the game before it was decided");
				if (pace > 0)
					Thread.Sleep((int)Math.Max(0, (long)world.WorldTick * pace - clock.ElapsedMilliseconds));
			}

			replay?.Finish(p => Result(p, players) switch { "win" => WinState.Won, "loss" => WinState.Lost, _ => WinState.Undefined });
			return Finish(world, players, clock.Elapsed, company, replay?.Fault ?? "");
		}

		/// <summary>The host watches, unless it has the seat of a person who gives no orders.</summary>
		int ClientIndex(int seat) => seats[seat].Text("bot") == Person ? HostIndex : HostIndex + 1 + seat;

		static bool Decided(Player[] players)
		{
			var first = Array.Find(players, p => p.WinState != WinState.Lost);
			return Array.TrueForAll(players, p => p.WinState == WinState.Lost || p.AlliedPlayersMask.Overlaps(first.PlayerMask));
		}

		static string Result(Player player, Player[] players) =>
			players.Where(p => p.AlliedPlayersMask.Overlaps(player.PlayerMask)).All(p => p.WinState == WinState.Lost) ? "loss"
				: Decided(players) ? "win" : "timeout";

		JsonWriter Finish(World world, Player[] players, TimeSpan elapsed, Company company, string replayFault)
		{
			var json = JsonWriter.Message("outcome").Put("ticks", world.WorldTick).Put("sync_hash", Replay.StockSyncHash(world));
			json.Each("seats", players, player =>
			{
				var bridge = player.PlayerActor.Trait<StavkaBridge>();
				var stats = player.PlayerActor.Trait<PlayerStatistics>();
				bridge.End(player, Result(player, players));
				elapsed -= bridge.Waited;
				json.Object().Put("result", Result(player, players)).Put("faction", player.Faction.InternalName).Put("spawn", player.SpawnPoint)
					.Put("kills_value", stats.KillsCost).Put("losses_value", stats.DeathsCost)
					.Put("earned", player.PlayerActor.Trait<PlayerResources>().Earned).Put("survived", player.WinState != WinState.Lost)
					.Each("censuses", censuses.Where(one => one.Player == player), one => one.Census.Write(json)).EndObject();
			});
			return json.Put("replay_fault", replayFault).Put("chat", company.Screen).Put("engine_seconds", elapsed.TotalSeconds).EndMessage();
		}

		void FillLobby(Session lobby, MapPreview map, Ruleset rules)
		{
			lobby.GlobalSettings.Map = map.Uid;
			lobby.GlobalSettings.RandomSeed = request.Int("seed");
			var chosen = request.Objects("options").ToDictionary(o => o.Text("id"), o => o.Text("value"));
			foreach (var option in Lobby.Offered(map, rules))
			{
				var value = chosen.TryGetValue(option.Id, out var given) ? given : option.DefaultValue;
				lobby.GlobalSettings.LobbyOptions[option.Id] = new() { Value = value, PreferredValue = value, IsLocked = option.IsLocked };
			}

			var slots = map.Players.Players.Values.Where(p => p.Playable).ToArray();
			foreach (var slot in slots)
				lobby.Slots[slot.Name] = new Session.Slot { PlayerReference = slot.Name, AllowBots = true };

			var host = new Session.Client { Index = HostIndex, Name = "Host", Faction = "Random", IsAdmin = true, State = Session.ClientState.Ready };
			if (seats.All(seat => seat.Text("bot") != Person))
				lobby.Clients.Add(host);

			StavkaBridge.Seats.Clear();
			for (var i = 0; i < seats.Length; i++)
			{
				var seat = seats[i];
				var colour = Color.FromAhsv(i / 8f % 1, 0.8f, 0.9f);
				lobby.Clients.Add(new Session.Client
				{
					Index = ClientIndex(i), Name = seat.Text("bot"), BotControllerClientIndex = host.Index,
					Bot = ClientIndex(i) == HostIndex ? null : seat.Text("bot"), IsAdmin = ClientIndex(i) == HostIndex,
					Slot = slots[i].Name, Faction = seat.Text("faction"), SpawnPoint = seat.Int("spawn"), Team = seat.Int("team"),
					Handicap = seat.Int("handicap"), Color = colour, PreferredColor = colour, State = Session.ClientState.Ready,
				});
				StavkaBridge.Seats[ClientIndex(i)] = new Seat
				{
					Address = seat.Text("address", null), Lockstep = request.Int("tick_ms", 0) == 0, AckTimeout = seat.Int("ack_timeout_ms", 0),
					DrawnSpawn = !seat.Flag("chose_spawn"),
				};
			}
		}
	}
}
