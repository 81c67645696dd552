using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using OpenRA;
using OpenRA.FileFormats;
using OpenRA.Graphics;
using OpenRA.Mods.Common.Traits;
using OpenRA.Network;

namespace Stavka.Host
{
	/// <summary>
	/// A local connection that writes what passes through it as an .orarep of the stock game.
	/// That game cannot name a bot that it does not know, so ours are recorded as <see cref="StandIn"/>.
	/// </summary>
	public sealed class Replay : IConnection
	{
		public const string StockMod = "ra";
		const string StandIn = "normal";

		readonly IConnection echo = new EchoConnection();
		readonly MemoryStream bytes = new();
		readonly BinaryWriter file;
		readonly string path;
		readonly DateTime started = DateTime.UtcNow;

		public World World;

		/// <summary>Why the file could not be written. It is written only at the end, so that a full disk stops no match.</summary>
		public string Fault = "";

		public Replay(string path) { (this.path, file) = (path, new BinaryWriter(bytes)); }

		public int LocalClientId => echo.LocalClientId;
		public void SendImmediate(IEnumerable<Order> orders) => echo.SendImmediate(orders);
		public void Receive(OrderManager manager) => echo.Receive(manager);

		public void StartGame()
		{
			var lobby = Session.Deserialize(World.LobbyInfo.Serialize(), "lobby");
			foreach (var client in lobby.Clients.Where(c => StavkaBridge.Plays(c.Bot)))
				client.Bot = StandIn;

			WriteOrders(0, 0, Order.FromTargetString("SyncInfo", lobby.Serialize(), true));
			WriteOrders(0, 0, Order.FromTargetString("StartGame", "", true));
			WriteOrders(LocalClientId, 1);
			echo.StartGame();
		}

		public void Send(int frame, IEnumerable<Order> orders)
		{
			// The local connection delivers each frame's orders in the next.
			WriteOrders(LocalClientId, frame + 1, orders.ToArray());
			echo.Send(frame, orders);
		}

		public void SendSync(int frame, int syncHash, ulong defeatState)
		{
			var defeated = World.Players.Select((p, i) => p.WinState == WinState.Lost ? 1UL << i : 0).Aggregate((a, b) => a | b);
			Write(LocalClientId, OrderIO.SerializeSync((frame, StockSyncHash(World), defeated)));
		}

		public void Finish(Func<Player, WinState> outcome)
		{
			var info = new GameInformation
			{
				Mod = StockMod, Version = Game.Mods[StockMod].Metadata.Version, MapUid = World.Map.Uid, MapTitle = World.Map.Title,
				FinalGameTick = World.WorldTick, StartTimeUtc = started, EndTimeUtc = started.AddMilliseconds(World.WorldTick * World.Timestep),
			};

			foreach (var player in World.Players)
			{
				info.AddPlayer(player, World.LobbyInfo);
				if (info.GetPlayer(player) is GameInformation.Player entry)
					(entry.BotType, entry.Outcome) = (StavkaBridge.Plays(entry.BotType) ? StandIn : entry.BotType, outcome(player));
			}

			new ReplayMetadata(info).Write(file);
			file.Flush();
			try
			{
				File.WriteAllBytes(path, bytes.ToArray());
			}
			catch (Exception e) when (e is IOException or UnauthorizedAccessException or ArgumentOutOfRangeException)
			{
				Fault = e.Message;
			}
		}

		public void Dispose()
		{
			file.Dispose();
			echo.Dispose();
		}

		/// <summary>The hash that the viewer will find: there the stand-in's modules are switched on, though they give no orders.</summary>
		public static int StockSyncHash(World world)
		{
			var granted = world.Map.Rules.Actors[SystemActors.Player].TraitInfos<GrantConditionOnBotOwnerInfo>()
				.Where(g => g.Bots.Contains(StandIn)).ToDictionary(g => g.Condition, _ => 1);
			var modules = world.Players.Where(p => StavkaBridge.Plays(p.BotType))
				.SelectMany(p => Internals.TraitsEnabledBy(p.PlayerActor, granted)).ToList();

			modules.ForEach(m => Internals.MarkDisabled(m, false));
			var hash = world.SyncHash();
			modules.ForEach(m => Internals.MarkDisabled(m, true));
			return hash;
		}

		/// <summary>Plays a replay to its end as the game's viewer does, checking each recorded hash.</summary>
		public static JsonWriter PlayBack(string path, string mapPath)
		{
			var info = ReplayMetadata.Read(path)?.GameInfo ?? throw new InvalidDataException("that file is not a whole replay");
			Versions.LoadInstalledMaps();
			if (mapPath != null)
				Maps.Load(mapPath);

			var preview = Game.ModData.MapCache[info.MapUid];
			if (preview.Status != MapStatus.Available)
				throw new InvalidDataException($"the replay's map, {info.MapTitle}, is not installed");

			Maps.Load(Versions.PathOf(preview), info.MapTitle);
			Game.Cursor = Versions.NewCursors();
			var manager = new OrderManager(new ReplayConnection(path));
			Internals.SetOrderManager(manager);
			manager.TickImmediate();
			while (manager.World.WorldTick < info.FinalGameTick)
				Headless.Step(manager);

			return JsonWriter.Message("outcome").Put("ticks", manager.World.WorldTick).Put("sync_hash", manager.World.SyncHash())
				.List("seats").EndList().EndMessage();
		}

		void WriteOrders(int client, int frame, params Order[] orders) => Write(client, new OrderPacket(orders).Serialize(frame));

		void Write(int client, byte[] packet)
		{
			file.Write(client);
			file.Write(packet.Length);
			file.Write(packet);
		}
	}
}
