using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Widgets;

namespace Stavka
{
	/// <summary>
	/// What allies say in team chat and mark with beacons, and the agent's answers. A bot has no chat of its own, so it
	/// reads and writes through the machine that runs it, whose player has to be on its team.
	/// </summary>
	public sealed class TeamTalk : INotificationHandler<TextNotification>
	{
		const string Signature = "[Stavka] ";
		const int MostKept = 16, LongestLine = 200, PauseTicks = 25;

		readonly Player player;
		readonly List<(Player Speaker, string Text)> lines = new();
		readonly List<(Player Owner, CPos Cell)> beacons = new();
		int nextLine;

		public TeamTalk(Player player)
		{
			this.player = player;
			Ui.Subscribe(this);
		}

		public void Close() => Ui.Unsubscribe(this);

		bool IsAlly(Player other) =>
			other != null && other != player && other.WinState == WinState.Undefined && other.AlliedPlayersMask.Overlaps(player.PlayerMask);

		void INotificationHandler<TextNotification>.Handle(TextNotification note)
		{
			if (note.Pool != TextNotificationPool.Chat || note.Text.StartsWith(Signature, System.StringComparison.Ordinal) || lines.Count >= MostKept)
				return;

			// A line to everybody is headed by the speaker's name, and one to a team by a tag before it.
			var client = player.World.LobbyInfo.ClientWithIndex(note.ClientId);
			var speaker = player.World.Players.FirstOrDefault(p => p.Playable && p.ClientIndex == note.ClientId);
			if (IsAlly(speaker) && !note.Prefix.StartsWith(client.Name, System.StringComparison.Ordinal))
				lines.Add((speaker, note.Text));
		}

		public void NoteBeacon(Player owner, CPos cell)
		{
			if (IsAlly(owner) && beacons.Count < MostKept)
				beacons.Add((owner, cell));
		}

		/// <summary>Whatever has come since the last time.</summary>
		public void Write(JsonWriter json)
		{
			if (lines.Count > 0)
				json.Each("chat", lines, l => json.Object().Put("player", l.Speaker.InternalName).Put("text", l.Text).EndObject());
			if (beacons.Count > 0)
				json.Each("beacons", beacons, b => json.Object().Put("player", b.Owner.InternalName).Put("x", b.Cell.X).Put("y", b.Cell.Y).EndObject());

			lines.Clear();
			beacons.Clear();
		}

		public void Say(string text)
		{
			var world = player.World;
			if (!IsAlly(world.LocalPlayer))
				throw new Refusal("the host is not on our team");
			if (world.WorldTick < nextLine)
				throw new Refusal("too soon after the last line");

			nextLine = world.WorldTick + PauseTicks;
			var line = new string(text.Where(c => !char.IsControl(c)).Take(LongestLine).ToArray());
			world.IssueOrder(Order.Chat(Signature + line, (uint)world.LobbyInfo.ClientWithIndex(world.LocalPlayer.ClientIndex).Team));
		}
	}
}
