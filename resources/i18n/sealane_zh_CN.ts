<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en_GB">
  <context>
    <name>Sealane</name>
    <message>
      <source>&amp;Sealane</source>
      <translation>&amp;Sealane</translation>
    </message>
    <message>
      <source>'{name}' exists. Replace it?</source>
      <translation>“{name}”已存在。是否替换？</translation>
    </message>
    <message>
      <source>'{name}' is no readable S-57 cell: choose an unencrypted .000 file.</source>
      <translation>“{name}”不是可读取的 S-57 海图单元：请选择未加密的 .000 文件。</translation>
    </message>
    <message>
      <source>'{python}' is no Python that starts: choose another under Options.</source>
      <translation>“{python}”不是可启动的 Python：请在“选项”中另选一个。</translation>
    </message>
    <message>
      <source>1/600000°, as AIS sends them</source>
      <translation>1/600000°（AIS 原始单位）</translation>
    </message>
    <message>
      <source>A GeoPackage that Sealane wrote.</source>
      <translation>由 Sealane 写出的 GeoPackage。</translation>
    </message>
    <message>
      <source>A case or file number, printed under the heading.</source>
      <translation>案件或档案编号，印在标题下方。</translation>
    </message>
    <message>
      <source>A density result, in place of the study's density.tif.</source>
      <translation>密度结果，用于代替研究中的 density.tif。</translation>
    </message>
    <message>
      <source>A fix that a ship could only reach faster than this is a position jump.</source>
      <translation>船舶须超过此航速才能到达的船位点，视为位置跳变。</translation>
    </message>
    <message>
      <source>A fix with a faster change of course is a feature point. Not set: chosen from the data.</source>
      <translation>航向变化快于此值的船位点为特征点。未设置时根据数据选取。</translation>
    </message>
    <message>
      <source>A fix with a faster change of speed is a feature point. Not set: chosen from the data.</source>
      <translation>航速变化快于此值的船位点为特征点。未设置时根据数据选取。</translation>
    </message>
    <message>
      <source>A gates result, in place of the study's gates.gpkg.</source>
      <translation>门线结果，用于代替研究中的 gates.gpkg。</translation>
    </message>
    <message>
      <source>A larger study is clustered on a sample of this size, and the other voyages then join the routes found.</source>
      <translation>规模更大的研究按此数量抽样聚类，其余航次随后归入所得航路。</translation>
    </message>
    <message>
      <source>A leg between two fixes that takes longer than this, and is over 1 km long, is unobserved: it may cut across land, so it is counted apart.</source>
      <translation>两个船位点之间历时超过此值且长于 1 km 的航段视为未观测：它可能穿过陆地，因此单独统计。</translation>
    </message>
    <message>
      <source>A leg between two fixes that takes longer than this, and is over 1 km long, is unobserved: it may cut across land, so it shapes no route and no corridor.</source>
      <translation>两个船位点之间历时超过此值且长于 1 km 的航段视为未观测：它可能穿过陆地，因此不参与生成航路和航路带。</translation>
    </message>
    <message>
      <source>A longer silence ends a voyage.</source>
      <translation>信号中断超过此时长即结束航次。</translation>
    </message>
    <message>
      <source>A model that you trained before. Without it, training starts from the model that comes with Sealane.</source>
      <translation>此前训练的模型。未指定时，从 Sealane 自带的模型开始训练。</translation>
    </message>
    <message>
      <source>A model trained on your data. Without it, the model that comes with Sealane is used.</source>
      <translation>用您的数据训练的模型。未指定时，使用 Sealane 自带的模型。</translation>
    </message>
    <message>
      <source>A new or empty folder, which will hold the voyages and every result.</source>
      <translation>新建的或空的文件夹，用于存放航次和全部结果。</translation>
    </message>
    <message>
      <source>A point layer of AIS fixes, in place of files. Its filter, selection and CRS are honoured.</source>
      <translation>AIS 船位点图层，用于代替文件。其过滤条件、选择集和坐标参照系均有效。</translation>
    </message>
    <message>
      <source>A routes result, in place of the study's routes.gpkg.</source>
      <translation>航路结果，用于代替研究中的 routes.gpkg。</translation>
    </message>
    <message>
      <source>A ship slower than this has stopped.</source>
      <translation>航速低于此值的船舶视为已停船。</translation>
    </message>
    <message>
      <source>A ship that stays within this distance makes no voyage.</source>
      <translation>活动范围不超出此距离的船舶不构成航次。</translation>
    </message>
    <message>
      <source>A ship under way must get this far from a gate before its next crossing counts as another. 0 counts every cut of the line, even the jitter of a moored ship.</source>
      <translation>在航船舶须驶离门线达到此距离，下一次过线才另行计数。设为 0 则每次切过门线都计数，系泊船舶的位置抖动也不例外。</translation>
    </message>
    <message>
      <source>A shorter halt does not end a voyage. Ferries dock for about 3 minutes.</source>
      <translation>短于此时长的停船不结束航次。渡船靠泊约 3 分钟。</translation>
    </message>
    <message>
      <source>A violations result, in place of the study's own.</source>
      <translation>违章结果，用于代替研究自身的结果。</translation>
    </message>
    <message>
      <source>A voyage is off route if it gets this far from every route. Not set: chosen from the data, 500 m at least.</source>
      <translation>航次与所有航路的距离都达到此值即为偏离航路。未设置时根据数据选取，至少 500 m。</translation>
    </message>
    <message>
      <source>A voyage must reach this speed.</source>
      <translation>航次须达到此航速。</translation>
    </message>
    <message>
      <source>A voyage needs this many fixes.</source>
      <translation>航次至少须有这么多船位点。</translation>
    </message>
    <message>
      <source>AIS</source>
      <translation>AIS</translation>
    </message>
    <message>
      <source>AIS files</source>
      <translation>AIS 文件</translation>
    </message>
    <message>
      <source>AIS layer</source>
      <translation>AIS 图层</translation>
    </message>
    <message>
      <source>AIS,ship,vessel,maritime,trajectory</source>
      <translation>AIS,ship,vessel,maritime,trajectory,船舶,海事,轨迹,航迹</translation>
    </message>
    <message>
      <source>Accuracy (%)</source>
      <translation>准确率（%）</translation>
    </message>
    <message>
      <source>Add chart</source>
      <translation>添加海图</translation>
    </message>
    <message>
      <source>Add chart from an S-57 cell…</source>
      <translation>从 S-57 海图单元添加海图…</translation>
    </message>
    <message>
      <source>Add chart from the internet</source>
      <translation>从互联网添加海图</translation>
    </message>
    <message>
      <source>Add the results to the map</source>
      <translation>将结果添加到地图</translation>
    </message>
    <message>
      <source>Add to the study</source>
      <translation>追加到研究</translation>
    </message>
    <message>
      <source>All</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>All kinds</source>
      <translation>全部类别</translation>
    </message>
    <message>
      <source>All verdicts</source>
      <translation>全部判定</translation>
    </message>
    <message>
      <source>All zones</source>
      <translation>全部管制区</translation>
    </message>
    <message>
      <source>Also count the time at berth and at anchor.</source>
      <translation>靠泊和锚泊的时间也计入。</translation>
    </message>
    <message>
      <source>Also train a DCNN-LSTM, a CNN, an LSTM and an SVM from nothing on the same windows, for the table. This about triples the time.</source>
      <translation>另用相同的窗口从头训练 DCNN-LSTM、CNN、LSTM 和 SVM，以供列表比较。耗时约为三倍。</translation>
    </message>
    <message>
      <source>An S-57 cell whose land and bridges are drawn under the maps.</source>
      <translation>S-57 海图单元，其陆地和桥梁将绘作各地图的底图。</translation>
    </message>
    <message>
      <source>An overtaker is seen at least this far astern of the other ship, and then this far ahead.</source>
      <translation>须观测到追越船先在他船后方至少此距离处，随后在其前方至少此距离处。</translation>
    </message>
    <message>
      <source>Analyse AIS</source>
      <translation>分析 AIS</translation>
    </message>
    <message>
      <source>Another step is running: wait for it, or cancel it.</source>
      <translation>另一步骤正在运行：请等待其完成或将其取消。</translation>
    </message>
    <message>
      <source>Antenna to bow</source>
      <translation>天线至船首</translation>
    </message>
    <message>
      <source>Antenna to stern</source>
      <translation>天线至船尾</translation>
    </message>
    <message>
      <source>Any direction</source>
      <translation>任意方向</translation>
    </message>
    <message>
      <source>Any length</source>
      <translation>任意船长</translation>
    </message>
    <message>
      <source>Any time</source>
      <translation>任意时间</translation>
    </message>
    <message>
      <source>Applying verdicts</source>
      <translation>正在应用判定</translation>
    </message>
    <message>
      <source>Area</source>
      <translation>区域</translation>
    </message>
    <message>
      <source>Area polygons</source>
      <translation>区域多边形</translation>
    </message>
    <message>
      <source>As it will be read:</source>
      <translation>将读取为：</translation>
    </message>
    <message>
      <source>As published</source>
      <translation>按论文原法</translation>
    </message>
    <message>
      <source>As published means: tracks of any length as they are, squared error, plain DBSCAN and no refinement. Its routes can cross land.</source>
      <translation>“按论文原法”指：任意长度的航迹原样输入，采用平方误差和普通 DBSCAN，不作修正。所得航路可能穿过陆地。</translation>
    </message>
    <message>
      <source>As read</source>
      <translation>读取结果</translation>
    </message>
    <message>
      <source>As shipped</source>
      <translation>自带</translation>
    </message>
    <message>
      <source>As the rows prove</source>
      <translation>由数据推断</translation>
    </message>
    <message>
      <source>At least</source>
      <translation>不低于</translation>
    </message>
    <message>
      <source>At most</source>
      <translation>不高于</translation>
    </message>
    <message>
      <source>Batches of 64 voyages to train on. Not set: chosen from the number of voyages.</source>
      <translation>训练的批数，每批 64 个航次。未设置时根据航次数量选取。</translation>
    </message>
    <message>
      <source>Berth area</source>
      <translation>泊位区</translation>
    </message>
    <message>
      <source>Berthing</source>
      <translation>靠离泊</translation>
    </message>
    <message>
      <source>Both ships of an overtaking make at least this speed.</source>
      <translation>追越中的两船航速均不低于此值。</translation>
    </message>
    <message>
      <source>Bridge</source>
      <translation>桥梁</translation>
    </message>
    <message>
      <source>Bridges</source>
      <translation>桥梁</translation>
    </message>
    <message>
      <source>By longitude</source>
      <translation>按经度</translation>
    </message>
    <message>
      <source>CP DTW (m)</source>
      <translation>CP DTW（m）</translation>
    </message>
    <message>
      <source>CP LCSS</source>
      <translation>CP LCSS</translation>
    </message>
    <message>
      <source>CP MD</source>
      <translation>CP MD</translation>
    </message>
    <message>
      <source>CRS</source>
      <translation>坐标参照系</translation>
    </message>
    <message>
      <source>CSV table</source>
      <translation>CSV 表格</translation>
    </message>
    <message>
      <source>CSV, NMEA, xlsx, …</source>
      <translation>CSV、NMEA、xlsx…</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancelled. Earlier results are unchanged.</source>
      <translation>已取消。此前的结果未改变。</translation>
    </message>
    <message>
      <source>Candidates</source>
      <translation>候选事件</translation>
    </message>
    <message>
      <source>Candidates from the model</source>
      <translation>模型给出的候选事件</translation>
    </message>
    <message>
      <source>Cannot write '{path}': move the study to a folder you may write to.</source>
      <translation>无法写入“{path}”：请将研究移到有写入权限的文件夹。</translation>
    </message>
    <message>
      <source>Cardinal buoys</source>
      <translation>方位浮标</translation>
    </message>
    <message>
      <source>Cargo</source>
      <translation>货船</translation>
    </message>
    <message>
      <source>Cell size</source>
      <translation>像元大小</translation>
    </message>
    <message>
      <source>Centreline (WKT)</source>
      <translation>中心线（WKT）</translation>
    </message>
    <message>
      <source>Centreline from the traffic</source>
      <translation>由交通流得出的中心线</translation>
    </message>
    <message>
      <source>Centreline from the zone's shape</source>
      <translation>由管制区形状得出的中心线</translation>
    </message>
    <message>
      <source>Centrelines as judged</source>
      <translation>评判所用的中心线</translation>
    </message>
    <message>
      <source>Chart</source>
      <translation>海图</translation>
    </message>
    <message>
      <source>Chart {name} (not for navigation)</source>
      <translation>海图 {name}（不可用于航行）</translation>
    </message>
    <message>
      <source>Checking Python</source>
      <translation>正在检查 Python</translation>
    </message>
    <message>
      <source>Choose AIS files</source>
      <translation>选择 AIS 文件</translation>
    </message>
    <message>
      <source>Choose a folder of AIS files</source>
      <translation>选择存放 AIS 文件的文件夹</translation>
    </message>
    <message>
      <source>Choose a preset…</source>
      <translation>选择预设…</translation>
    </message>
    <message>
      <source>Choose an event. Keys: N next, P previous, C confirm, D dismiss.</source>
      <translation>请选择一个事件。按键：N 下一个，P 上一个，C 确认，D 排除。</translation>
    </message>
    <message>
      <source>Choose this model on the Detect tab.</source>
      <translation>在“检测”选项卡中选用此模型。</translation>
    </message>
    <message>
      <source>Choose what each column means:</source>
      <translation>请选择各列的含义：</translation>
    </message>
    <message>
      <source>Clear astern and ahead</source>
      <translation>前后让清距离</translation>
    </message>
    <message>
      <source>Clear of the gate</source>
      <translation>驶离门线距离</translation>
    </message>
    <message>
      <source>Click a route to see its voyages; double-click to zoom to it.</source>
      <translation>单击航路可查看其航次；双击可缩放至该航路。</translation>
    </message>
    <message>
      <source>Click along the fairway from downstream to upstream; right-click to finish.</source>
      <translation>沿航道从下游向上游依次单击；右键单击结束。</translation>
    </message>
    <message>
      <source>Click the corners of a new zone on the map.</source>
      <translation>在地图上单击新管制区的各个角点。</translation>
    </message>
    <message>
      <source>Click the gate's ends and any bends, then right-click. Escape gives up.</source>
      <translation>单击门线的端点及各转折点，然后右键单击。按 Esc 放弃。</translation>
    </message>
    <message>
      <source>Click the two ends of the bridge on the map.</source>
      <translation>在地图上单击桥梁的两端。</translation>
    </message>
    <message>
      <source>Click the zone's corners on the map; right-click to finish. Esc gives up.</source>
      <translation>在地图上单击管制区的各个角点；右键单击结束。按 Esc 放弃。</translation>
    </message>
    <message>
      <source>Click the zone's downstream end, then its upstream end.</source>
      <translation>先单击管制区的下游端，再单击上游端。</translation>
    </message>
    <message>
      <source>Closest distance (m)</source>
      <translation>最近距离（m）</translation>
    </message>
    <message>
      <source>Clustering sub-trajectories</source>
      <translation>正在对子轨迹聚类</translation>
    </message>
    <message>
      <source>Clustering voyages</source>
      <translation>正在对航次聚类</translation>
    </message>
    <message>
      <source>Clusters</source>
      <translation>聚类簇</translation>
    </message>
    <message>
      <source>Columns</source>
      <translation>列</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Compare four models</source>
      <translation>比较四种模型</translation>
    </message>
    <message>
      <source>Compare methods</source>
      <translation>比较各方法</translation>
    </message>
    <message>
      <source>Comparison</source>
      <translation>比较结果</translation>
    </message>
    <message>
      <source>Complete</source>
      <translation>完整</translation>
    </message>
    <message>
      <source>Compliance by zone</source>
      <translation>各管制区的合规情况</translation>
    </message>
    <message>
      <source>Confirm</source>
      <translation>确认</translation>
    </message>
    <message>
      <source>Confirmed</source>
      <translation>已确认</translation>
    </message>
    <message>
      <source>Confusion matrix: what the new model says</source>
      <translation>混淆矩阵：新模型的判断</translation>
    </message>
    <message>
      <source>Coordinate unit</source>
      <translation>坐标单位</translation>
    </message>
    <message>
      <source>Copy the table</source>
      <translation>复制表格</translation>
    </message>
    <message>
      <source>Copying the layer for the engine</source>
      <translation>正在为引擎复制图层</translation>
    </message>
    <message>
      <source>Corrections, each as role=column; a column is a name or a number from 1, and none switches the role off. Roles: mmsi, time, date, lon, lat, position, sog, cog, heading, name, ship_type, length, to_bow, to_stern, station.</source>
      <translation>各项更正，写作 角色=列；列为列名或从 1 起的序号，none 表示停用该角色。角色：mmsi, time, date, lon, lat, position, sog, cog, heading, name, ship_type, length, to_bow, to_stern, station。</translation>
    </message>
    <message>
      <source>Corridors</source>
      <translation>航路带</translation>
    </message>
    <message>
      <source>Corridors (90% of the traffic)</source>
      <translation>航路带（90% 的交通量）</translation>
    </message>
    <message>
      <source>Count only from this date or time on (UTC).</source>
      <translation>仅统计此日期或时间（UTC）及之后的数据。</translation>
    </message>
    <message>
      <source>Count only ships of these types; all if none is chosen.</source>
      <translation>仅统计这些类型的船舶；不选则统计全部。</translation>
    </message>
    <message>
      <source>Count only up to this time, or to the end of this date (UTC).</source>
      <translation>仅统计到此时间或此日期结束（UTC）为止。</translation>
    </message>
    <message>
      <source>Count traffic at gates</source>
      <translation>统计门线交通量</translation>
    </message>
    <message>
      <source>Counted</source>
      <translation>已计入</translation>
    </message>
    <message>
      <source>Counts against compliance</source>
      <translation>计为不合规</translation>
    </message>
    <message>
      <source>Course</source>
      <translation>航向</translation>
    </message>
    <message>
      <source>Course (°)</source>
      <translation>航向（°）</translation>
    </message>
    <message>
      <source>Crossings</source>
      <translation>过线</translation>
    </message>
    <message>
      <source>Crossings by direction</source>
      <translation>按方向统计的过线</translation>
    </message>
    <message>
      <source>Crossings by ship type</source>
      <translation>按船舶类型统计的过线</translation>
    </message>
    <message>
      <source>Crossings on unobserved legs</source>
      <translation>未观测航段上的过线</translation>
    </message>
    <message>
      <source>Crossings per day</source>
      <translation>日均过线次数</translation>
    </message>
    <message>
      <source>Crossings to the left</source>
      <translation>向左过线</translation>
    </message>
    <message>
      <source>Crossings to the right</source>
      <translation>向右过线</translation>
    </message>
    <message>
      <source>DBSCAN at several scales</source>
      <translation>多尺度 DBSCAN</translation>
    </message>
    <message>
      <source>DTW</source>
      <translation>DTW</translation>
    </message>
    <message>
      <source>D_avg DTW (m)</source>
      <translation>D_avg DTW（m）</translation>
    </message>
    <message>
      <source>D_avg Hausdorff (m)</source>
      <translation>D_avg Hausdorff（m）</translation>
    </message>
    <message>
      <source>Dask scheduler</source>
      <translation>Dask 调度器</translation>
    </message>
    <message>
      <source>Date order</source>
      <translation>日期顺序</translation>
    </message>
    <message>
      <source>Day first</source>
      <translation>日在前</translation>
    </message>
    <message>
      <source>Default</source>
      <translation>默认</translation>
    </message>
    <message>
      <source>Degrees</source>
      <translation>度</translation>
    </message>
    <message>
      <source>Delete the chosen gate.</source>
      <translation>删除所选门线。</translation>
    </message>
    <message>
      <source>Delete the chosen zone.</source>
      <translation>删除所选管制区。</translation>
    </message>
    <message>
      <source>Delete the zone '{name}' and its rules?</source>
      <translation>是否删除管制区“{name}”及其规则？</translation>
    </message>
    <message>
      <source>Density</source>
      <translation>密度</translation>
    </message>
    <message>
      <source>Depth areas</source>
      <translation>水深区</translation>
    </message>
    <message>
      <source>Depth unknown</source>
      <translation>水深不明</translation>
    </message>
    <message>
      <source>Derive centrelines</source>
      <translation>生成中心线</translation>
    </message>
    <message>
      <source>Derive from</source>
      <translation>生成依据</translation>
    </message>
    <message>
      <source>Detect</source>
      <translation>检测</translation>
    </message>
    <message>
      <source>Detect violations</source>
      <translation>检测违章</translation>
    </message>
    <message>
      <source>Detect violations first. Any verdicts that you have given are kept.</source>
      <translation>请先检测违章。您已作出的判定均会保留。</translation>
    </message>
    <message>
      <source>Detector</source>
      <translation>检测器</translation>
    </message>
    <message>
      <source>Direction</source>
      <translation>方向</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>排除</translation>
    </message>
    <message>
      <source>Dismissed</source>
      <translation>已排除</translation>
    </message>
    <message>
      <source>Distance</source>
      <translation>距离</translation>
    </message>
    <message>
      <source>Distance from a route (m)</source>
      <translation>距航路的距离（m）</translation>
    </message>
    <message>
      <source>Distance in violation (m)</source>
      <translation>违章航程（m）</translation>
    </message>
    <message>
      <source>Distance sailed</source>
      <translation>航行距离</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>Double-click a gate to rename it.</source>
      <translation>双击门线可重命名。</translation>
    </message>
    <message>
      <source>Downbound</source>
      <translation>下行</translation>
    </message>
    <message>
      <source>Downbound at least (kn)</source>
      <translation>下行最低航速（kn）</translation>
    </message>
    <message>
      <source>Downbound at most (kn)</source>
      <translation>下行最高航速（kn）</translation>
    </message>
    <message>
      <source>Download them</source>
      <translation>下载</translation>
    </message>
    <message>
      <source>Downstream</source>
      <translation>下游</translation>
    </message>
    <message>
      <source>Draw</source>
      <translation>绘制</translation>
    </message>
    <message>
      <source>Draw a centreline</source>
      <translation>绘制中心线</translation>
    </message>
    <message>
      <source>Draw a gate</source>
      <translation>绘制门线</translation>
    </message>
    <message>
      <source>Drawing confirmed violations</source>
      <translation>正在绘制已确认的违章</translation>
    </message>
    <message>
      <source>Drawing routes</source>
      <translation>正在绘制航路</translation>
    </message>
    <message>
      <source>Drawing the maps</source>
      <translation>正在绘制地图</translation>
    </message>
    <message>
      <source>Drawn gates</source>
      <translation>已绘制的门线</translation>
    </message>
    <message>
      <source>Dredged areas</source>
      <translation>疏浚区</translation>
    </message>
    <message>
      <source>Dries</source>
      <translation>干出</translation>
    </message>
    <message>
      <source>End (UTC)</source>
      <translation>结束（UTC）</translation>
    </message>
    <message>
      <source>End of a route</source>
      <translation>航路端点</translation>
    </message>
    <message>
      <source>Event</source>
      <translation>事件</translation>
    </message>
    <message>
      <source>Everywhere, or W,S,E,N</source>
      <translation>不限，或 西,南,东,北</translation>
    </message>
    <message>
      <source>Exempt ship types</source>
      <translation>豁免的船舶类型</translation>
    </message>
    <message>
      <source>Exempt types</source>
      <translation>豁免类型</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export a layer</source>
      <translation>导出图层</translation>
    </message>
    <message>
      <source>Export only what belongs to the routes with these ids. None given: all.</source>
      <translation>仅导出属于这些编号航路的内容。不填则导出全部。</translation>
    </message>
    <message>
      <source>Exported file</source>
      <translation>导出的文件</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>Extract</source>
      <translation>提取</translation>
    </message>
    <message>
      <source>Extract routes</source>
      <translation>提取航路</translation>
    </message>
    <message>
      <source>F1 (%)</source>
      <translation>F1（%）</translation>
    </message>
    <message>
      <source>Fairway</source>
      <translation>航道</translation>
    </message>
    <message>
      <source>Fairways</source>
      <translation>航道</translation>
    </message>
    <message>
      <source>Fetching {package}</source>
      <translation>正在获取 {package}</translation>
    </message>
    <message>
      <source>Fewest fixes</source>
      <translation>最少船位点数</translation>
    </message>
    <message>
      <source>Fewest voyages on a route</source>
      <translation>每条航路最少航次数</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Finding voyages off route</source>
      <translation>正在查找偏离航路的航次</translation>
    </message>
    <message>
      <source>Finds speeding, going too slowly, U-turns and overtaking inside zones, and lists every transit of them.</source>
      <translation>查找管制区内的超速、航速过低、掉头和追越，并列出每一次通行。</translation>
    </message>
    <message>
      <source>Finds the routes that a study's voyages follow, with their traffic, their corridors and the voyages that keep to none of them.</source>
      <translation>找出研究中各航次所循的航路及其交通量、航路带，以及不循任何航路的航次。</translation>
    </message>
    <message>
      <source>Fishing</source>
      <translation>渔船</translation>
    </message>
    <message>
      <source>Fits the model to this study's traffic, from the rules' events and your verdicts. It learns to leave out what you have dismissed. Earlier models are kept.</source>
      <translation>根据规则检出的事件和您的判定，使模型适应本研究的交通。模型会学会略去您已排除的事件。此前的模型均会保留。</translation>
    </message>
    <message>
      <source>Fixes</source>
      <translation>船位点</translation>
    </message>
    <message>
      <source>Fixes farther apart in time than this are never joined, so nothing is found between them.</source>
      <translation>时间间隔超过此值的船位点不相连，因此不会在其间检出任何事件。</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>格式</translation>
    </message>
    <message>
      <source>Found by</source>
      <translation>检出方式</translation>
    </message>
    <message>
      <source>From</source>
      <translation>自</translation>
    </message>
    <message>
      <source>From 0 to 5 m</source>
      <translation>0 至 5 m</translation>
    </message>
    <message>
      <source>From 10 m</source>
      <translation>10 m 以上</translation>
    </message>
    <message>
      <source>From 5 to 10 m</source>
      <translation>5 至 10 m</translation>
    </message>
    <message>
      <source>From a bridge</source>
      <translation>由桥梁生成</translation>
    </message>
    <message>
      <source>From a folder of wheels</source>
      <translation>从 wheel 文件夹安装</translation>
    </message>
    <message>
      <source>From offset (m)</source>
      <translation>起始偏移（m）</translation>
    </message>
    <message>
      <source>From selection</source>
      <translation>由所选要素生成</translation>
    </message>
    <message>
      <source>From the positions</source>
      <translation>由船位推算</translation>
    </message>
    <message>
      <source>From the start (m)</source>
      <translation>距起点（m）</translation>
    </message>
    <message>
      <source>From the values</source>
      <translation>由数值推断</translation>
    </message>
    <message>
      <source>From, along the transit (m)</source>
      <translation>起点，沿通行航迹（m）</translation>
    </message>
    <message>
      <source>GRU: clustering</source>
      <translation>GRU：聚类方式</translation>
    </message>
    <message>
      <source>GRU: eps</source>
      <translation>GRU：eps</translation>
    </message>
    <message>
      <source>GRU: hidden size</source>
      <translation>GRU：隐藏层大小</translation>
    </message>
    <message>
      <source>GRU: keep routes to the water</source>
      <translation>GRU：使航路保持在水域内</translation>
    </message>
    <message>
      <source>GRU: preset</source>
      <translation>GRU：预设</translation>
    </message>
    <message>
      <source>GRU: training steps</source>
      <translation>GRU：训练步数</translation>
    </message>
    <message>
      <source>Gap</source>
      <translation>间距</translation>
    </message>
    <message>
      <source>Gate</source>
      <translation>门线</translation>
    </message>
    <message>
      <source>Gate number</source>
      <translation>门线编号</translation>
    </message>
    <message>
      <source>Gate {number}</source>
      <translation>门线 {number}</translation>
    </message>
    <message>
      <source>Gates</source>
      <translation>门线</translation>
    </message>
    <message>
      <source>Gates drawn here</source>
      <translation>在此绘制的门线</translation>
    </message>
    <message>
      <source>Gives each zone a centreline, oriented by its up_bearing, so that up and down stay right round a bend.</source>
      <translation>为每个管制区生成中心线，方向由其 up_bearing 确定，使弯道处的上行、下行仍然正确。</translation>
    </message>
    <message>
      <source>Green</source>
      <translation>绿色</translation>
    </message>
    <message>
      <source>Heading</source>
      <translation>船首向</translation>
    </message>
    <message>
      <source>High-speed craft</source>
      <translation>高速船</translation>
    </message>
    <message>
      <source>Highest possible speed</source>
      <translation>可能的最高航速</translation>
    </message>
    <message>
      <source>Highest speed (kn)</source>
      <translation>最高航速（kn）</translation>
    </message>
    <message>
      <source>Histogram bars</source>
      <translation>直方图柱数</translation>
    </message>
    <message>
      <source>How far past a speed limit a ship may be, in zones that set no tolerance of their own.</source>
      <translation>允许船舶超出航速限制的幅度，适用于未自行设定容差的管制区。</translation>
    </message>
    <message>
      <source>How far the direction of travel must change in a U-turn.</source>
      <translation>掉头时行进方向须改变的角度。</translation>
    </message>
    <message>
      <source>How long a ship must be too fast, in zones that set no minimum duration of their own.</source>
      <translation>船舶超速须持续的时长，适用于未自行设定最短持续时间的管制区。</translation>
    </message>
    <message>
      <source>How long a ship must be too slow. A zone's own minimum duration applies if it is longer.</source>
      <translation>船舶航速过低须持续的时长。若管制区自身的最短持续时间更长，则以其为准。</translation>
    </message>
    <message>
      <source>How many batches of 128 windows each network learns from.</source>
      <translation>每个网络学习的批数，每批 128 个窗口。</translation>
    </message>
    <message>
      <source>How to read a date such as 01/02/2023.</source>
      <translation>如何解读 01/02/2023 这样的日期。</translation>
    </message>
    <message>
      <source>If any type is exempt, ships of unknown type are not judged.</source>
      <translation>只要有类型被豁免，类型不明的船舶即不予评判。</translation>
    </message>
    <message>
      <source>In the file</source>
      <translation>文件内容</translation>
    </message>
    <message>
      <source>Include ships at rest</source>
      <translation>包括静止的船舶</translation>
    </message>
    <message>
      <source>Inside a berth area, no zone's rules apply.</source>
      <translation>在泊位区内，任何管制区的规则均不适用。</translation>
    </message>
    <message>
      <source>Installation buoys</source>
      <translation>设施浮标</translation>
    </message>
    <message>
      <source>Isolated danger buoys</source>
      <translation>孤立危险物浮标</translation>
    </message>
    <message>
      <source>Judged</source>
      <translation>已评判</translation>
    </message>
    <message>
      <source>Judged distance (m)</source>
      <translation>已评判航程（m）</translation>
    </message>
    <message>
      <source>Keep only fixes from this date or time on (UTC).</source>
      <translation>仅保留此日期或时间（UTC）及之后的船位点。</translation>
    </message>
    <message>
      <source>Keep only fixes in these polygons.</source>
      <translation>仅保留这些多边形内的船位点。</translation>
    </message>
    <message>
      <source>Keep only fixes in this layer's polygons, or in those selected.</source>
      <translation>仅保留此图层的多边形（或所选多边形）内的船位点。</translation>
    </message>
    <message>
      <source>Keep only fixes up to this time, or to the end of this date (UTC).</source>
      <translation>仅保留到此时间或此日期结束（UTC）为止的船位点。</translation>
    </message>
    <message>
      <source>Keep only fixes within west,south,east,north, in degrees.</source>
      <translation>仅保留 西,南,东,北（单位：度）范围内的船位点。</translation>
    </message>
    <message>
      <source>Keep only ships of these types; all if none is chosen.</source>
      <translation>仅保留这些类型的船舶；不选则保留全部。</translation>
    </message>
    <message>
      <source>Keep the AIS that the study already holds, and add these files.</source>
      <translation>保留研究中已有的 AIS，并追加这些文件。</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Knots</source>
      <translation>节</translation>
    </message>
    <message>
      <source>LCSS</source>
      <translation>LCSS</translation>
    </message>
    <message>
      <source>Label</source>
      <translation>标签</translation>
    </message>
    <message>
      <source>Land</source>
      <translation>陆地</translation>
    </message>
    <message>
      <source>Land, depth areas, fairways, bridges and buoys from a chart file. The report uses it too.</source>
      <translation>来自海图文件的陆地、水深区、航道、桥梁和浮标。报告也会使用它。</translation>
    </message>
    <message>
      <source>Lanes: eps</source>
      <translation>通道：eps</translation>
    </message>
    <message>
      <source>Lanes: minLns</source>
      <translation>通道：minLns</translation>
    </message>
    <message>
      <source>Lanes: rate of speed change</source>
      <translation>通道：航速变化率</translation>
    </message>
    <message>
      <source>Lanes: rate of turn</source>
      <translation>通道：转向率</translation>
    </message>
    <message>
      <source>Lanes: similarity</source>
      <translation>通道：相似度</translation>
    </message>
    <message>
      <source>Lanes: similarity limit</source>
      <translation>通道：相似度限值</translation>
    </message>
    <message>
      <source>Lateral beacons</source>
      <translation>侧面立标</translation>
    </message>
    <message>
      <source>Lateral buoys</source>
      <translation>侧面浮标</translation>
    </message>
    <message>
      <source>Latitude</source>
      <translation>纬度</translation>
    </message>
    <message>
      <source>Lawful</source>
      <translation>合规</translation>
    </message>
    <message>
      <source>Lawful distance</source>
      <translation>合规航程</translation>
    </message>
    <message>
      <source>Lawful transits</source>
      <translation>合规通行</translation>
    </message>
    <message>
      <source>Layer</source>
      <translation>图层</translation>
    </message>
    <message>
      <source>Layer or sheet</source>
      <translation>图层或工作表</translation>
    </message>
    <message>
      <source>Layers</source>
      <translation>图层</translation>
    </message>
    <message>
      <source>Least top speed</source>
      <translation>最高航速下限</translation>
    </message>
    <message>
      <source>Length
(m)</source>
      <translation>长度
（m）</translation>
    </message>
    <message>
      <source>Length (m)</source>
      <translation>长度（m）</translation>
    </message>
    <message>
      <source>Less traffic than this makes no route.</source>
      <translation>交通量少于此值则不构成航路。</translation>
    </message>
    <message>
      <source>Limit</source>
      <translation>限值</translation>
    </message>
    <message>
      <source>Lines in any CRS, straight or bent, named by a field name.</source>
      <translation>任意坐标参照系中的直线或折线，名称取自字段 name。</translation>
    </message>
    <message>
      <source>Lists every crossing of each gate, with counts by direction and ship type and a histogram across the gate.</source>
      <translation>列出每条门线的每一次过线，按方向和船舶类型计数，并给出沿门线的直方图。</translation>
    </message>
    <message>
      <source>Load</source>
      <translation>加载</translation>
    </message>
    <message>
      <source>Load AIS and split it into voyages</source>
      <translation>加载 AIS 并划分航次</translation>
    </message>
    <message>
      <source>Load a real week of New York harbour</source>
      <translation>加载纽约港一周的真实数据</translation>
    </message>
    <message>
      <source>Loading replaces this study's AIS. Zones and verdicts stay.</source>
      <translation>加载将替换此研究的 AIS。管制区和判定会保留。</translation>
    </message>
    <message>
      <source>Loads AIS into a study and, with default settings, extracts its routes, finds the violations in any zones given, and exports both as shapefiles into the study's folder 'export'.</source>
      <translation>将 AIS 加载到研究中，以默认设置提取航路、查找所给管制区内的违章，并将两者导出为 Shapefile，存入研究的“export”文件夹。</translation>
    </message>
    <message>
      <source>Local</source>
      <translation>当地</translation>
    </message>
    <message>
      <source>Local time</source>
      <translation>当地时间</translation>
    </message>
    <message>
      <source>Longest gap</source>
      <translation>最长中断</translation>
    </message>
    <message>
      <source>Longest trusted leg</source>
      <translation>可信航段最长时间</translation>
    </message>
    <message>
      <source>Longitude</source>
      <translation>经度</translation>
    </message>
    <message>
      <source>Looking for the packages</source>
      <translation>正在查找软件包</translation>
    </message>
    <message>
      <source>Loss</source>
      <translation>损失</translation>
    </message>
    <message>
      <source>MMSI</source>
      <translation>MMSI</translation>
    </message>
    <message>
      <source>Main routes</source>
      <translation>主要航路</translation>
    </message>
    <message>
      <source>Make a zone above and below a line that you draw or have selected.</source>
      <translation>在您绘制或已选中的线的上下游生成管制区。</translation>
    </message>
    <message>
      <source>Make a zone of the polygons selected in any layer.</source>
      <translation>用任一图层中选中的多边形生成管制区。</translation>
    </message>
    <message>
      <source>Making a private environment</source>
      <translation>正在创建独立环境</translation>
    </message>
    <message>
      <source>Map</source>
      <translation>地图</translation>
    </message>
    <message>
      <source>Map (© OpenStreetMap and OpenSeaMap contributors)</source>
      <translation>地图（© OpenStreetMap 和 OpenSeaMap 贡献者）</translation>
    </message>
    <message>
      <source>Map only west,south,east,north, in degrees.</source>
      <translation>仅绘制 西,南,东,北（单位：度）范围。</translation>
    </message>
    <message>
      <source>Map traffic density</source>
      <translation>绘制交通密度图</translation>
    </message>
    <message>
      <source>Mean course (°)</source>
      <translation>平均航向（°）</translation>
    </message>
    <message>
      <source>Mean ship length (m)</source>
      <translation>平均船长（m）</translation>
    </message>
    <message>
      <source>Mean speed (kn)</source>
      <translation>平均航速（kn）</translation>
    </message>
    <message>
      <source>Measured</source>
      <translation>实测值</translation>
    </message>
    <message>
      <source>Measuring corridors</source>
      <translation>正在测算航路带</translation>
    </message>
    <message>
      <source>Merge distance</source>
      <translation>合并距离</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>方法</translation>
    </message>
    <message>
      <source>Millionths of a degree</source>
      <translation>百万分之一度</translation>
    </message>
    <message>
      <source>Minimum duration</source>
      <translation>最短持续时间</translation>
    </message>
    <message>
      <source>Minimum duration (s)</source>
      <translation>最短持续时间（s）</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Model name</source>
      <translation>模型名称</translation>
    </message>
    <message>
      <source>Model only</source>
      <translation>仅模型</translation>
    </message>
    <message>
      <source>Model's score (0 to 1)</source>
      <translation>模型评分（0 至 1）</translation>
    </message>
    <message>
      <source>Model's score: {score:.2f}.</source>
      <translation>模型评分：{score:.2f}。</translation>
    </message>
    <message>
      <source>Models on held-out vessels</source>
      <translation>各模型在留出船舶上的表现</translation>
    </message>
    <message>
      <source>Month first</source>
      <translation>月在前</translation>
    </message>
    <message>
      <source>More settings</source>
      <translation>更多设置</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Neither is fit for navigation.</source>
      <translation>两者均不可用于航行。</translation>
    </message>
    <message>
      <source>Next</source>
      <translation>下一个</translation>
    </message>
    <message>
      <source>No AIS is chosen: choose files or a point layer.</source>
      <translation>尚未选择 AIS：请选择文件或点图层。</translation>
    </message>
    <message>
      <source>No U-turns</source>
      <translation>禁止掉头</translation>
    </message>
    <message>
      <source>No browser answered: open '{path}' in one yourself.</source>
      <translation>没有浏览器响应：请自行在浏览器中打开“{path}”。</translation>
    </message>
    <message>
      <source>No fixes are selected: select some, or untick 'Selected'.</source>
      <translation>未选中任何船位点：请先选择，或取消勾选“所选”。</translation>
    </message>
    <message>
      <source>No overtaking</source>
      <translation>禁止追越</translation>
    </message>
    <message>
      <source>No polygon is selected: select some on the map, in a chart or any other layer.</source>
      <translation>未选中任何多边形：请在地图上从海图或其他图层中选择。</translation>
    </message>
    <message>
      <source>No study yet: load AIS first.</source>
      <translation>尚无研究：请先加载 AIS。</translation>
    </message>
    <message>
      <source>No such build of PyTorch is on offer: change 'Use an NVIDIA card' under Options.</source>
      <translation>找不到该版本的 PyTorch：请在“选项”中更改“使用 NVIDIA 显卡”。</translation>
    </message>
    <message>
      <source>No voyages are selected: select some on the map, or untick that box.</source>
      <translation>未选中任何航次：请在地图上选择，或取消勾选该项。</translation>
    </message>
    <message>
      <source>No zone yet. Make one, then set its rules.</source>
      <translation>尚无管制区。请先创建一个，再设定其规则。</translation>
    </message>
    <message>
      <source>Noise</source>
      <translation>噪声</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>None: TRACLUS alone</source>
      <translation>无：仅用 TRACLUS</translation>
    </message>
    <message>
      <source>Northbound, eastbound or inbound</source>
      <translation>北行、东行或进港</translation>
    </message>
    <message>
      <source>Not judged</source>
      <translation>未评判</translation>
    </message>
    <message>
      <source>Not reviewed</source>
      <translation>未复核</translation>
    </message>
    <message>
      <source>Not saved. {cause}</source>
      <translation>未保存。{cause}</translation>
    </message>
    <message>
      <source>Not set</source>
      <translation>未设置</translation>
    </message>
    <message>
      <source>Not used</source>
      <translation>不使用</translation>
    </message>
    <message>
      <source>Note</source>
      <translation>备注</translation>
    </message>
    <message>
      <source>Nothing is downloaded. The engine takes about {disk} GB in a folder of its own.</source>
      <translation>不下载任何内容。引擎在其专用文件夹中约占 {disk} GB。</translation>
    </message>
    <message>
      <source>Nothing is installed. The chosen Python is tested, and then runs the engine.</source>
      <translation>不安装任何内容。所选 Python 通过测试后即用于运行引擎。</translation>
    </message>
    <message>
      <source>Now click in the fairway, some way upstream of the bridge.</source>
      <translation>现在请在桥梁上游一段距离处的航道内单击。</translation>
    </message>
    <message>
      <source>Off route</source>
      <translation>偏离航路</translation>
    </message>
    <message>
      <source>Off route beyond</source>
      <translation>偏离航路的距离</translation>
    </message>
    <message>
      <source>Offset (m)</source>
      <translation>偏移（m）</translation>
    </message>
    <message>
      <source>Offset from the start of the gate (m)</source>
      <translation>距门线起点的偏移（m）</translation>
    </message>
    <message>
      <source>On an observed leg</source>
      <translation>位于已观测航段</translation>
    </message>
    <message>
      <source>On an unobserved leg</source>
      <translation>位于未观测航段</translation>
    </message>
    <message>
      <source>On no route (noise)</source>
      <translation>不属任何航路（噪声）</translation>
    </message>
    <message>
      <source>On other routes</source>
      <translation>属于其他航路</translation>
    </message>
    <message>
      <source>Only events that begin before this.</source>
      <translation>仅限在此之前开始的事件。</translation>
    </message>
    <message>
      <source>Only events that end after this.</source>
      <translation>仅限在此之后结束的事件。</translation>
    </message>
    <message>
      <source>Only the routes on the map</source>
      <translation>仅限地图上的航路</translation>
    </message>
    <message>
      <source>Only the voyages selected on the map</source>
      <translation>仅限地图上选中的航次</translation>
    </message>
    <message>
      <source>Open a study folder</source>
      <translation>打开研究文件夹</translation>
    </message>
    <message>
      <source>Open in the browser</source>
      <translation>在浏览器中打开</translation>
    </message>
    <message>
      <source>Open sample</source>
      <translation>打开示例</translation>
    </message>
    <message>
      <source>Open study…</source>
      <translation>打开研究…</translation>
    </message>
    <message>
      <source>OpenStreetMap with OpenSeaMap's marks. While it is switched on, QGIS asks their servers for the area that you look at.</source>
      <translation>叠加 OpenSeaMap 航标的 OpenStreetMap。开启期间，QGIS 会向其服务器请求您所查看的区域。</translation>
    </message>
    <message>
      <source>Options</source>
      <translation>选项</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Other routes</source>
      <translation>其他航路</translation>
    </message>
    <message>
      <source>Others</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Overtaken MMSI</source>
      <translation>被追越船 MMSI</translation>
    </message>
    <message>
      <source>Overtaken ship</source>
      <translation>被追越船</translation>
    </message>
    <message>
      <source>Overtaking</source>
      <translation>追越</translation>
    </message>
    <message>
      <source>Overtaking within</source>
      <translation>追越的最大横距</translation>
    </message>
    <message>
      <source>Packages</source>
      <translation>软件包</translation>
    </message>
    <message>
      <source>Partial</source>
      <translation>不完整</translation>
    </message>
    <message>
      <source>Passenger</source>
      <translation>客船</translation>
    </message>
    <message>
      <source>Per
day</source>
      <translation>日均</translation>
    </message>
    <message>
      <source>Period and clock</source>
      <translation>时段与时区</translation>
    </message>
    <message>
      <source>Pilot</source>
      <translation>引航船</translation>
    </message>
    <message>
      <source>Plain DBSCAN</source>
      <translation>普通 DBSCAN</translation>
    </message>
    <message>
      <source>Pleasure or sailing</source>
      <translation>游艇或帆船</translation>
    </message>
    <message>
      <source>Point geometry</source>
      <translation>点几何</translation>
    </message>
    <message>
      <source>Point upstream with two clicks</source>
      <translation>单击两次指明上游方向</translation>
    </message>
    <message>
      <source>Polygons in any CRS, with their rules in fields such as max_kn, up_bearing, no_passing and no_turning.</source>
      <translation>任意坐标参照系中的多边形，其规则存于 max_kn、up_bearing、no_passing 和 no_turning 等字段。</translation>
    </message>
    <message>
      <source>Precision (%)</source>
      <translation>精确率（%）</translation>
    </message>
    <message>
      <source>Prepared by</source>
      <translation>编制人</translation>
    </message>
    <message>
      <source>Preview AIS</source>
      <translation>预览 AIS</translation>
    </message>
    <message>
      <source>Preview…</source>
      <translation>预览…</translation>
    </message>
    <message>
      <source>Previous</source>
      <translation>上一个</translation>
    </message>
    <message>
      <source>Python</source>
      <translation>Python</translation>
    </message>
    <message>
      <source>QGIS's own</source>
      <translation>QGIS 自带</translation>
    </message>
    <message>
      <source>Rank</source>
      <translation>排名</translation>
    </message>
    <message>
      <source>Rank by</source>
      <translation>排序依据</translation>
    </message>
    <message>
      <source>Read every AIS file in a folder</source>
      <translation>读取文件夹中的全部 AIS 文件</translation>
    </message>
    <message>
      <source>Read only the selected fixes</source>
      <translation>仅读取选中的船位点</translation>
    </message>
    <message>
      <source>Reading the fixes</source>
      <translation>正在读取船位点</translation>
    </message>
    <message>
      <source>Reading the layer</source>
      <translation>正在读取图层</translation>
    </message>
    <message>
      <source>Reading the study</source>
      <translation>正在读取研究</translation>
    </message>
    <message>
      <source>Reading voyages</source>
      <translation>正在读取航次</translation>
    </message>
    <message>
      <source>Reading…</source>
      <translation>正在读取…</translation>
    </message>
    <message>
      <source>Reads AIS, cleans it, splits each ship's track into voyages and stops, and writes a study folder.</source>
      <translation>读取并清洗 AIS，将每艘船的航迹划分为航次和停泊，并写出研究文件夹。</translation>
    </message>
    <message>
      <source>Reason</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>Recall (%)</source>
      <translation>召回率（%）</translation>
    </message>
    <message>
      <source>Recommended</source>
      <translation>推荐</translation>
    </message>
    <message>
      <source>Red</source>
      <translation>红色</translation>
    </message>
    <message>
      <source>Reference</source>
      <translation>案卷编号</translation>
    </message>
    <message>
      <source>Refine each decoded route against its voyages. The unrefined routes are in a layer of their own.</source>
      <translation>依据所属航次修正每条解码得到的航路。未修正的航路另存于单独的图层。</translation>
    </message>
    <message>
      <source>Remove the centreline</source>
      <translation>移除中心线</translation>
    </message>
    <message>
      <source>Repeat offenders</source>
      <translation>多次违章船舶</translation>
    </message>
    <message>
      <source>Replay</source>
      <translation>回放</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>报告</translation>
    </message>
    <message>
      <source>Rescue, police or military</source>
      <translation>救助、警用或军用船</translation>
    </message>
    <message>
      <source>Result</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>Results or verdicts have changed since the report: write it again.</source>
      <translation>生成报告后结果或判定已有变化：请重新生成。</translation>
    </message>
    <message>
      <source>Return route</source>
      <translation>反向航路</translation>
    </message>
    <message>
      <source>Review</source>
      <translation>复核</translation>
    </message>
    <message>
      <source>Review the events</source>
      <translation>复核事件</translation>
    </message>
    <message>
      <source>Route</source>
      <translation>航路</translation>
    </message>
    <message>
      <source>Route ends</source>
      <translation>航路端点</translation>
    </message>
    <message>
      <source>Route methods</source>
      <translation>航路提取方法</translation>
    </message>
    <message>
      <source>Routes</source>
      <translation>航路</translation>
    </message>
    <message>
      <source>Routes before refinement</source>
      <translation>修正前的航路</translation>
    </message>
    <message>
      <source>Routes listed</source>
      <translation>列出的航路数</translation>
    </message>
    <message>
      <source>Routes on the map</source>
      <translation>地图上的航路数</translation>
    </message>
    <message>
      <source>Rules</source>
      <translation>规则</translation>
    </message>
    <message>
      <source>Rules and model</source>
      <translation>规则和模型</translation>
    </message>
    <message>
      <source>Rules only</source>
      <translation>仅规则</translation>
    </message>
    <message>
      <source>Run plain DBSCAN with this radius, in the units of the k-distance curve. Not set: chosen from the data.</source>
      <translation>以此半径运行普通 DBSCAN，单位与 k-距离曲线相同。未设置时根据数据选取。</translation>
    </message>
    <message>
      <source>Runs both route methods and the classical ones on a study's earlier voyages, and scores their routes on the later ones.</source>
      <translation>在研究中较早的航次上运行两种航路提取方法及各经典方法，并用较晚的航次为所得航路评分。</translation>
    </message>
    <message>
      <source>S-57 cell</source>
      <translation>S-57 海图单元</translation>
    </message>
    <message>
      <source>Safe water buoys</source>
      <translation>安全水域浮标</translation>
    </message>
    <message>
      <source>Sample from the US Coast Guard, NOAA and Sandia: a subset of the ships, not the harbour's traffic.</source>
      <translation>示例来自美国海岸警卫队、NOAA 和 Sandia：仅含部分船舶，不代表该港的交通量。</translation>
    </message>
    <message>
      <source>Save a copy</source>
      <translation>保存副本</translation>
    </message>
    <message>
      <source>Save a copy…</source>
      <translation>保存副本…</translation>
    </message>
    <message>
      <source>Saved as {path}.</source>
      <translation>已保存为 {path}。</translation>
    </message>
    <message>
      <source>Score</source>
      <translation>评分</translation>
    </message>
    <message>
      <source>Sealane</source>
      <translation>Sealane</translation>
    </message>
    <message>
      <source>Sealane needs its engine: PyTorch, scikit-learn, DuckDB and other Python packages. It downloads about {download} GB, and takes {disk} GB in a folder of its own. QGIS's own packages stay as they are.</source>
      <translation>Sealane 需要安装引擎：PyTorch、scikit-learn、DuckDB 及其他 Python 软件包。约需下载 {download} GB，在其专用文件夹中占 {disk} GB。QGIS 自带的软件包保持不变。</translation>
    </message>
    <message>
      <source>Sealane: shipping routes and violations from AIS</source>
      <translation>Sealane：从 AIS 提取航路并检测违章</translation>
    </message>
    <message>
      <source>Season</source>
      <translation>适用季节</translation>
    </message>
    <message>
      <source>Season from (MM-DD)</source>
      <translation>季节开始（MM-DD）</translation>
    </message>
    <message>
      <source>Season to (MM-DD)</source>
      <translation>季节结束（MM-DD）</translation>
    </message>
    <message>
      <source>Season, ships and tolerance</source>
      <translation>季节、船舶和容差</translation>
    </message>
    <message>
      <source>See how the first rows will be read, and correct the columns.</source>
      <translation>查看前几行将如何读取，并更正各列。</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>随机种子</translation>
    </message>
    <message>
      <source>Select them in the Voyages, Clusters or Off route layer.</source>
      <translation>请在“航次”“聚类簇”或“偏离航路”图层中选择。</translation>
    </message>
    <message>
      <source>Selected</source>
      <translation>所选</translation>
    </message>
    <message>
      <source>Separate date</source>
      <translation>单独的日期</translation>
    </message>
    <message>
      <source>Set on map</source>
      <translation>在地图上设定</translation>
    </message>
    <message>
      <source>Set the upstream direction, or the limits by direction cannot be judged.</source>
      <translation>请设定上游方向，否则无法评判分方向的限速。</translation>
    </message>
    <message>
      <source>Set up the engine</source>
      <translation>安装引擎</translation>
    </message>
    <message>
      <source>Set up the engine…</source>
      <translation>安装引擎…</translation>
    </message>
    <message>
      <source>Several scales find sparse sea lanes and dense ferry lines in one run. Plain DBSCAN has one eps.</source>
      <translation>多尺度可在一次运行中同时找出稀疏的海上航线和密集的渡船航线。普通 DBSCAN 只有一个 eps。</translation>
    </message>
    <message>
      <source>Shapefile</source>
      <translation>Shapefile</translation>
    </message>
    <message>
      <source>Share of the traffic (0 to 1)</source>
      <translation>交通量占比（0 至 1）</translation>
    </message>
    <message>
      <source>Shared lanes (merge distance)</source>
      <translation>共用通道（合并距离）</translation>
    </message>
    <message>
      <source>Shares the time of each leg among the cells that it crosses, and writes ship-hours per km² as a GeoTIFF.</source>
      <translation>将每个航段的时间分摊到其经过的像元，并把每 km² 的船舶小时数写为 GeoTIFF。</translation>
    </message>
    <message>
      <source>Ship</source>
      <translation>船舶</translation>
    </message>
    <message>
      <source>Ship
length (m)</source>
      <translation>船长
（m）</translation>
    </message>
    <message>
      <source>Ship length</source>
      <translation>船长</translation>
    </message>
    <message>
      <source>Ship length (m)</source>
      <translation>船长（m）</translation>
    </message>
    <message>
      <source>Ship name</source>
      <translation>船名</translation>
    </message>
    <message>
      <source>Ship name or MMSI</source>
      <translation>船名或 MMSI</translation>
    </message>
    <message>
      <source>Ship type</source>
      <translation>船舶类型</translation>
    </message>
    <message>
      <source>Ship types</source>
      <translation>船舶类型</translation>
    </message>
    <message>
      <source>Ship's total</source>
      <translation>该船合计</translation>
    </message>
    <message>
      <source>Ship-hours per km²</source>
      <translation>每 km² 船舶小时数</translation>
    </message>
    <message>
      <source>Ships from</source>
      <translation>船长下限</translation>
    </message>
    <message>
      <source>Ships from (m)</source>
      <translation>船长下限（m）</translation>
    </message>
    <message>
      <source>Ships of unknown length are then not judged.</source>
      <translation>此时船长不明的船舶不予评判。</translation>
    </message>
    <message>
      <source>Ships that pass farther apart than this are not overtaking.</source>
      <translation>两船驶过时相距超过此值则不算追越。</translation>
    </message>
    <message>
      <source>Shortest overspeed</source>
      <translation>最短超速时间</translation>
    </message>
    <message>
      <source>Shortest stop</source>
      <translation>最短停泊时间</translation>
    </message>
    <message>
      <source>Shortest underspeed</source>
      <translation>最短低速时间</translation>
    </message>
    <message>
      <source>Shortest voyage</source>
      <translation>最短航次</translation>
    </message>
    <message>
      <source>Shows the first rows of the first file as they will be read, and what each column is taken to mean.</source>
      <translation>显示第一个文件的前几行将如何读取，以及各列被识别为何种含义。</translation>
    </message>
    <message>
      <source>Southbound, westbound or outbound</source>
      <translation>南行、西行或出港</translation>
    </message>
    <message>
      <source>Special buoys</source>
      <translation>专用浮标</translation>
    </message>
    <message>
      <source>Speed</source>
      <translation>航速</translation>
    </message>
    <message>
      <source>Speed
(kn)</source>
      <translation>航速
（kn）</translation>
    </message>
    <message>
      <source>Speed (kn)</source>
      <translation>航速（kn）</translation>
    </message>
    <message>
      <source>Speed along routes</source>
      <translation>沿航路的航速</translation>
    </message>
    <message>
      <source>Speed is</source>
      <translation>航速来源</translation>
    </message>
    <message>
      <source>Speed limit (kn)</source>
      <translation>限速（kn）</translation>
    </message>
    <message>
      <source>Speed unit</source>
      <translation>航速单位</translation>
    </message>
    <message>
      <source>Splitting tracks into voyages</source>
      <translation>正在将航迹划分为航次</translation>
    </message>
    <message>
      <source>Spread of its voyages (m)</source>
      <translation>航次离散度（m）</translation>
    </message>
    <message>
      <source>Start (UTC)</source>
      <translation>开始（UTC）</translation>
    </message>
    <message>
      <source>Start from</source>
      <translation>初始模型</translation>
    </message>
    <message>
      <source>Station kind</source>
      <translation>台站类别</translation>
    </message>
    <message>
      <source>Statute miles per hour</source>
      <translation>英里每小时</translation>
    </message>
    <message>
      <source>Step</source>
      <translation>步数</translation>
    </message>
    <message>
      <source>Still to choose above: {roles}.</source>
      <translation>上方仍需选择：{roles}。</translation>
    </message>
    <message>
      <source>Stop speed</source>
      <translation>停船航速</translation>
    </message>
    <message>
      <source>Stops</source>
      <translation>停泊</translation>
    </message>
    <message>
      <source>Study</source>
      <translation>研究</translation>
    </message>
    <message>
      <source>Study folder</source>
      <translation>研究文件夹</translation>
    </message>
    <message>
      <source>Study: {name}</source>
      <translation>研究：{name}</translation>
    </message>
    <message>
      <source>Such as cp1251; detected if left empty.</source>
      <translation>例如 cp1251；留空则自动识别。</translation>
    </message>
    <message>
      <source>Summary</source>
      <translation>摘要</translation>
    </message>
    <message>
      <source>Swap upstream and downstream</source>
      <translation>对调上游和下游</translation>
    </message>
    <message>
      <source>Tables, NMEA logs or point layers; plain, compressed or in folders.</source>
      <translation>表格、NMEA 日志或点图层；可以是普通文件、压缩文件或文件夹。</translation>
    </message>
    <message>
      <source>Take PyTorch's CUDA build, which is several times as large.</source>
      <translation>安装 PyTorch 的 CUDA 版本，其体积要大数倍。</translation>
    </message>
    <message>
      <source>Take the area that the map now shows</source>
      <translation>采用地图当前显示的范围</translation>
    </message>
    <message>
      <source>Tanker</source>
      <translation>液货船</translation>
    </message>
    <message>
      <source>Tenths of a knot</source>
      <translation>0.1 节</translation>
    </message>
    <message>
      <source>Testing the engine</source>
      <translation>正在测试引擎</translation>
    </message>
    <message>
      <source>Text encoding</source>
      <translation>文本编码</translation>
    </message>
    <message>
      <source>That Python has them</source>
      <translation>该 Python 已装有</translation>
    </message>
    <message>
      <source>That shape has no area: give the zone at least three corners.</source>
      <translation>该形状没有面积：管制区至少需要三个角点。</translation>
    </message>
    <message>
      <source>The 20 furthest</source>
      <translation>最远的 20 个</translation>
    </message>
    <message>
      <source>The AIS has changed since this was run: run it again.</source>
      <translation>上次运行后 AIS 已有变化：请重新运行。</translation>
    </message>
    <message>
      <source>The CRS of projected columns, or of a layer that names none, such as EPSG:32618.</source>
      <translation>投影坐标列或未注明坐标参照系的图层所用的坐标参照系，例如 EPSG:32618。</translation>
    </message>
    <message>
      <source>The CSV file to write the table to.</source>
      <translation>用于写入表格的 CSV 文件。</translation>
    </message>
    <message>
      <source>The GRU auto-encoder groups whole voyages, from berth to berth. Merge-distance DBSCAN groups parts of voyages, and finds the lanes that different voyages share.</source>
      <translation>GRU 自编码器对泊位到泊位的完整航次分组。合并距离 DBSCAN 对航次的片段分组，找出不同航次共用的通道。</translation>
    </message>
    <message>
      <source>The GeoPackage to write the routes to.</source>
      <translation>用于写入航路的 GeoPackage。</translation>
    </message>
    <message>
      <source>The GeoPackage to write, with the layers crossings, gates and histograms.</source>
      <translation>要写出的 GeoPackage，含 crossings、gates 和 histograms 图层。</translation>
    </message>
    <message>
      <source>The GeoPackage to write, with the layers violations and transits.</source>
      <translation>要写出的 GeoPackage，含 violations 和 transits 图层。</translation>
    </message>
    <message>
      <source>The GeoPackage to write. It can be used as zones.</source>
      <translation>要写出的 GeoPackage，可用作管制区。</translation>
    </message>
    <message>
      <source>The GeoTIFF to write: band 1 has all legs, band 2 the observed.</source>
      <translation>要写出的 GeoTIFF：波段 1 含全部航段，波段 2 仅含已观测航段。</translation>
    </message>
    <message>
      <source>The HTML file to write.</source>
      <translation>要写出的 HTML 文件。</translation>
    </message>
    <message>
      <source>The Python program that the engine is built on, or that has its packages.</source>
      <translation>用于构建引擎或已装有其软件包的 Python 程序。</translation>
    </message>
    <message>
      <source>The address of a Dask cluster to work on. Its workers need Sealane, the files and the study folder.</source>
      <translation>用于计算的 Dask 集群地址。其工作节点须装有 Sealane，并能访问输入文件和研究文件夹。</translation>
    </message>
    <message>
      <source>The analyst or office, printed under the heading.</source>
      <translation>分析人员或单位，印在标题下方。</translation>
    </message>
    <message>
      <source>The busiest routes are drawn and listed; the rest are summed.</source>
      <translation>绘制并列出最繁忙的航路，其余合并计算。</translation>
    </message>
    <message>
      <source>The disk is full: free some space, then set up again.</source>
      <translation>磁盘已满：请释放空间后重新安装。</translation>
    </message>
    <message>
      <source>The engine met a fault in Sealane: please report it, with the text in View ▸ Panels ▸ Log Messages.</source>
      <translation>引擎遇到 Sealane 的内部错误：请附上“视图 ▸ 面板 ▸ 日志消息”中的内容报告此问题。</translation>
    </message>
    <message>
      <source>The engine needs Python {needed} or newer, not {found}: choose another under Options.</source>
      <translation>引擎需要 Python {needed} 或更高版本，而非 {found}：请在“选项”中另选一个。</translation>
    </message>
    <message>
      <source>The engine now runs on {python}</source>
      <translation>引擎当前运行于 {python}</translation>
    </message>
    <message>
      <source>The engine passed its self-test. Next: Open sample, or load your own AIS.</source>
      <translation>引擎已通过自检。下一步：打开示例，或加载您自己的 AIS。</translation>
    </message>
    <message>
      <source>The engine was stopped from outside, perhaps for lack of memory: close other programs, or choose a smaller area or period, and run again.</source>
      <translation>引擎被外部终止，可能是内存不足：请关闭其他程序，或缩小区域或时段后重新运行。</translation>
    </message>
    <message>
      <source>The engine's Python '{python}' cannot start ({cause}): set up the engine in the Sealane panel.</source>
      <translation>引擎的 Python“{python}”无法启动（{cause}）：请在 Sealane 面板中安装引擎。</translation>
    </message>
    <message>
      <source>The engine's Python '{python}' lacks the package {name}: set up the engine in the Sealane panel.</source>
      <translation>引擎的 Python“{python}”缺少软件包 {name}：请在 Sealane 面板中安装引擎。</translation>
    </message>
    <message>
      <source>The file to write; its ending gives the format.</source>
      <translation>要写出的文件；格式由扩展名决定。</translation>
    </message>
    <message>
      <source>The folder has no wheel of {package} for this system and Python: add one to it.</source>
      <translation>该文件夹中没有适用于本系统和此 Python 的 {package} wheel 文件：请添加一个。</translation>
    </message>
    <message>
      <source>The gates cannot be saved: check that the study's folder may be written to.</source>
      <translation>无法保存门线：请检查研究文件夹是否可写。</translation>
    </message>
    <message>
      <source>The gates have changed: count again.</source>
      <translation>门线已有变化：请重新统计。</translation>
    </message>
    <message>
      <source>The greatest TRACLUS distance between neighbours. Not set: chosen from the data.</source>
      <translation>相邻子轨迹之间的最大 TRACLUS 距离。未设置时根据数据选取。</translation>
    </message>
    <message>
      <source>The greatest merge distance between neighbours; for DTW the mean gap as a share of their length, for LCSS the share of points unmatched.</source>
      <translation>相邻子轨迹之间的最大合并距离；对 DTW 为平均间距与其长度之比，对 LCSS 为未匹配点的比例。</translation>
    </message>
    <message>
      <source>The layer '{name}' cannot be copied ({cause}): save it as a file and choose that.</source>
      <translation>无法复制图层“{name}”（{cause}）：请将其另存为文件后选择该文件。</translation>
    </message>
    <message>
      <source>The layer '{name}' has no coordinate system: assign one first.</source>
      <translation>图层“{name}”没有坐标系：请先指定一个。</translation>
    </message>
    <message>
      <source>The layer '{name}' is being edited, and this step replaces its file: stop editing it first.</source>
      <translation>图层“{name}”正在编辑，而此步骤会替换其文件：请先结束编辑。</translation>
    </message>
    <message>
      <source>The layer '{name}' lies off the Earth in its coordinate system: assign the right one.</source>
      <translation>图层“{name}”按其坐标系位于地球之外：请指定正确的坐标系。</translation>
    </message>
    <message>
      <source>The layer to export, such as routes or violations. Not set: the main one.</source>
      <translation>要导出的图层，例如 routes 或 violations。未设置时导出主图层。</translation>
    </message>
    <message>
      <source>The length of a voyage's feature. Not set: 64, or 100 as published.</source>
      <translation>航次特征向量的长度。未设置时为 64，按论文原法则为 100。</translation>
    </message>
    <message>
      <source>The map shows no place on Earth: add a layer and zoom to your area first.</source>
      <translation>地图未显示地球上的任何位置：请先添加图层并缩放到您的区域。</translation>
    </message>
    <message>
      <source>The map shows {share}.</source>
      <translation>地图显示 {share}。</translation>
    </message>
    <message>
      <source>The model as shipped</source>
      <translation>自带的模型</translation>
    </message>
    <message>
      <source>The neighbours that make a sub-trajectory a core.</source>
      <translation>子轨迹成为核心所需的邻居数。</translation>
    </message>
    <message>
      <source>The number of bars across each gate.</source>
      <translation>沿每条门线划分的柱数。</translation>
    </message>
    <message>
      <source>The one to read, in a file that holds several.</source>
      <translation>文件中含有多个时，要读取的那一个。</translation>
    </message>
    <message>
      <source>The others stay in the layer, switched off.</source>
      <translation>其余航路仍保留在图层中，但不显示。</translation>
    </message>
    <message>
      <source>The packages cannot be downloaded: check the connection and QGIS's proxy, or choose a folder of wheels under Options.</source>
      <translation>无法下载软件包：请检查网络连接和 QGIS 的代理，或在“选项”中选择 wheel 文件夹。</translation>
    </message>
    <message>
      <source>The report's heading; if left empty, the name of the study.</source>
      <translation>报告的标题；留空则使用研究的名称。</translation>
    </message>
    <message>
      <source>The result's layers arrive in one group, styled.</source>
      <translation>结果图层将置于同一组中，并已设好样式。</translation>
    </message>
    <message>
      <source>The rules give evidence. The model scores their events, and adds candidates where fixes are too sparse for the rules; a candidate counts only once you confirm it.</source>
      <translation>规则提供证据。模型为规则检出的事件评分，并在船位点过于稀疏、规则无法判断之处补充候选事件；候选事件经您确认后才计入。</translation>
    </message>
    <message>
      <source>The same seed gives the same routes.</source>
      <translation>相同的种子得到相同的航路。</translation>
    </message>
    <message>
      <source>The same seed, data and verdicts give the same model.</source>
      <translation>相同的种子、数据和判定得到相同的模型。</translation>
    </message>
    <message>
      <source>The set-up failed ({cause}): see View ▸ Panels ▸ Log Messages, then set up again.</source>
      <translation>安装失败（{cause}）：请查看“视图 ▸ 面板 ▸ 日志消息”，然后重新安装。</translation>
    </message>
    <message>
      <source>The set-up failed: see View ▸ Panels ▸ Log Messages.</source>
      <translation>安装失败：请查看“视图 ▸ 面板 ▸ 日志消息”。</translation>
    </message>
    <message>
      <source>The set-up was cancelled, and changed nothing.</source>
      <translation>安装已取消，未作任何更改。</translation>
    </message>
    <message>
      <source>The side of a cell. Unset, it suits the extent.</source>
      <translation>像元的边长。未设置时根据范围选取。</translation>
    </message>
    <message>
      <source>The study folder that the AIS was loaded into.</source>
      <translation>已加载 AIS 的研究文件夹。</translation>
    </message>
    <message>
      <source>The study folder to write.</source>
      <translation>要写出的研究文件夹。</translation>
    </message>
    <message>
      <source>The study has no folder: choose a new or empty one, with its whole path.</source>
      <translation>研究尚无文件夹：请选择新建的或空的文件夹，并给出完整路径。</translation>
    </message>
    <message>
      <source>The study's zones.gpkg cannot be opened: move it away, and add the zone again.</source>
      <translation>无法打开研究的 zones.gpkg：请将其移走，然后重新添加管制区。</translation>
    </message>
    <message>
      <source>The test that two sub-trajectories must pass besides the TRACLUS distance.</source>
      <translation>除 TRACLUS 距离外，两条子轨迹还须通过的检验。</translation>
    </message>
    <message>
      <source>The time zone of the times shown beside UTC.</source>
      <translation>与 UTC 并列显示的时间所用的时区。</translation>
    </message>
    <message>
      <source>The time zone, columns and units are back at their defaults for the new AIS.</source>
      <translation>对于新的 AIS，时区、列和单位已恢复为默认值。</translation>
    </message>
    <message>
      <source>The traffic</source>
      <translation>交通流</translation>
    </message>
    <message>
      <source>The traffic gives the path that ships take through the zone. The shape gives the middle of a long zone.</source>
      <translation>“交通流”给出船舶穿过管制区的路径。“形状”给出狭长管制区的中线。</translation>
    </message>
    <message>
      <source>The unit of longitude and latitude.</source>
      <translation>经度和纬度的单位。</translation>
    </message>
    <message>
      <source>The unit of the speed column.</source>
      <translation>航速列的单位。</translation>
    </message>
    <message>
      <source>The verdict was not saved. {cause}</source>
      <translation>判定未保存。{cause}</translation>
    </message>
    <message>
      <source>The voyages are on the map. Next: the Routes or Violations page.</source>
      <translation>航次已显示在地图上。下一步：“航路”或“违章”页。</translation>
    </message>
    <message>
      <source>The year of times that give none; unset, they are refused.</source>
      <translation>未注明年份的时间所用的年份；未设置时这些时间将被拒收。</translation>
    </message>
    <message>
      <source>The zone of times that name none, such as Europe/Paris or +08:00.</source>
      <translation>未注明时区的时间所用的时区，例如 Asia/Shanghai 或 +08:00。</translation>
    </message>
    <message>
      <source>The zone's shape</source>
      <translation>管制区的形状</translation>
    </message>
    <message>
      <source>The zones cannot be saved: check that the study's folder may be written to.</source>
      <translation>无法保存管制区：请检查研究文件夹是否可写。</translation>
    </message>
    <message>
      <source>There are no routes yet: extract them first.</source>
      <translation>尚无航路：请先提取。</translation>
    </message>
    <message>
      <source>There are no wheels (.whl files) in that folder: choose another under Options.</source>
      <translation>该文件夹中没有 wheel（.whl）文件：请在“选项”中另选一个。</translation>
    </message>
    <message>
      <source>There is no gate yet: draw one, or choose a line layer.</source>
      <translation>尚无门线：请绘制一条，或选择一个线图层。</translation>
    </message>
    <message>
      <source>There is no zone to judge by: make one first.</source>
      <translation>没有可作为评判依据的管制区：请先创建一个。</translation>
    </message>
    <message>
      <source>There is no zone to learn from: make one first.</source>
      <translation>没有可供学习的管制区：请先创建一个。</translation>
    </message>
    <message>
      <source>There is no {package} for this system and Python: choose another Python under Options.</source>
      <translation>没有适用于本系统和此 Python 的 {package}：请在“选项”中另选一个 Python。</translation>
    </message>
    <message>
      <source>This AIS gives no ship lengths, so the routes are ranked by voyages.</source>
      <translation>此 AIS 不含船长，因此航路按航次数排序。</translation>
    </message>
    <message>
      <source>This Python cannot make environments: install your system's package python3-venv, then set up again.</source>
      <translation>此 Python 无法创建环境：请安装系统软件包 python3-venv，然后重新安装。</translation>
    </message>
    <message>
      <source>This Python lacks {packages}, or has them too old: choose another, or download them.</source>
      <translation>此 Python 缺少 {packages}，或其版本过旧：请另选一个，或改为下载。</translation>
    </message>
    <message>
      <source>This study's zones</source>
      <translation>本研究的管制区</translation>
    </message>
    <message>
      <source>This zone has no rule yet: choose a preset, or fill in a limit.</source>
      <translation>此管制区尚无规则：请选择预设或填写限值。</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Time (UTC)</source>
      <translation>时间（UTC）</translation>
    </message>
    <message>
      <source>Time (s)</source>
      <translation>时间（s）</translation>
    </message>
    <message>
      <source>Time between the fixes (s)</source>
      <translation>船位点时间间隔（s）</translation>
    </message>
    <message>
      <source>Time zone</source>
      <translation>时区</translation>
    </message>
    <message>
      <source>Time zone of the season</source>
      <translation>季节所用时区</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>To</source>
      <translation>至</translation>
    </message>
    <message>
      <source>To offset (m)</source>
      <translation>终止偏移（m）</translation>
    </message>
    <message>
      <source>To the left is</source>
      <translation>向左为</translation>
    </message>
    <message>
      <source>To the right (1) or left (-1)</source>
      <translation>向右（1）或向左（-1）</translation>
    </message>
    <message>
      <source>To the right is</source>
      <translation>向右为</translation>
    </message>
    <message>
      <source>To, along the transit (m)</source>
      <translation>终点，沿通行航迹（m）</translation>
    </message>
    <message>
      <source>Tolerance</source>
      <translation>容差</translation>
    </message>
    <message>
      <source>Tolerance (kn)</source>
      <translation>容差（kn）</translation>
    </message>
    <message>
      <source>Too fast</source>
      <translation>超速</translation>
    </message>
    <message>
      <source>Too slow</source>
      <translation>航速过低</translation>
    </message>
    <message>
      <source>Tracing lanes</source>
      <translation>正在追踪通道</translation>
    </message>
    <message>
      <source>Traffic</source>
      <translation>交通</translation>
    </message>
    <message>
      <source>Traffic across gates</source>
      <translation>沿门线的交通分布</translation>
    </message>
    <message>
      <source>Traffic lane</source>
      <translation>通航分道</translation>
    </message>
    <message>
      <source>Traffic lanes</source>
      <translation>通航分道</translation>
    </message>
    <message>
      <source>Train</source>
      <translation>训练</translation>
    </message>
    <message>
      <source>Train on my data</source>
      <translation>用我的数据训练</translation>
    </message>
    <message>
      <source>Trained</source>
      <translation>已训练</translation>
    </message>
    <message>
      <source>Training (s)</source>
      <translation>训练（s）</translation>
    </message>
    <message>
      <source>Training loss</source>
      <translation>训练损失</translation>
    </message>
    <message>
      <source>Training steps</source>
      <translation>训练步数</translation>
    </message>
    <message>
      <source>Training the SVM</source>
      <translation>正在训练 SVM</translation>
    </message>
    <message>
      <source>Training the auto-encoder</source>
      <translation>正在训练自编码器</translation>
    </message>
    <message>
      <source>Transit</source>
      <translation>通行</translation>
    </message>
    <message>
      <source>Transits</source>
      <translation>通行</translation>
    </message>
    <message>
      <source>Transits not judged</source>
      <translation>未评判的通行</translation>
    </message>
    <message>
      <source>Tug or tow</source>
      <translation>拖船或拖带</translation>
    </message>
    <message>
      <source>Type</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>U-turn</source>
      <translation>掉头</translation>
    </message>
    <message>
      <source>U-turn angle</source>
      <translation>掉头角度</translation>
    </message>
    <message>
      <source>UTC</source>
      <translation>UTC</translation>
    </message>
    <message>
      <source>Under way from</source>
      <translation>在航航速下限</translation>
    </message>
    <message>
      <source>Undo all corrections</source>
      <translation>撤销全部更正</translation>
    </message>
    <message>
      <source>Unit</source>
      <translation>单位</translation>
    </message>
    <message>
      <source>Unknown</source>
      <translation>不明</translation>
    </message>
    <message>
      <source>Unpacking the packages</source>
      <translation>正在解压软件包</translation>
    </message>
    <message>
      <source>Until</source>
      <translation>至</translation>
    </message>
    <message>
      <source>Upbound</source>
      <translation>上行</translation>
    </message>
    <message>
      <source>Upbound at least (kn)</source>
      <translation>上行最低航速（kn）</translation>
    </message>
    <message>
      <source>Upbound at most (kn)</source>
      <translation>上行最高航速（kn）</translation>
    </message>
    <message>
      <source>Upstream</source>
      <translation>上游</translation>
    </message>
    <message>
      <source>Upstream bearing (°)</source>
      <translation>上游方位（°）</translation>
    </message>
    <message>
      <source>Use an NVIDIA card</source>
      <translation>使用 NVIDIA 显卡</translation>
    </message>
    <message>
      <source>Use only the voyages with these ids. None given: all.</source>
      <translation>仅使用这些编号的航次。不填则使用全部。</translation>
    </message>
    <message>
      <source>Use only these types of ship. None chosen: all.</source>
      <translation>仅使用这些类型的船舶。不选则使用全部。</translation>
    </message>
    <message>
      <source>Use only voyages that start at or after this UTC time, such as 2020-12-01.</source>
      <translation>仅使用在此 UTC 时间或之后开始的航次，例如 2020-12-01。</translation>
    </message>
    <message>
      <source>Use only voyages that start before this UTC time. A date alone includes that day.</source>
      <translation>仅使用在此 UTC 时间之前开始的航次。只填日期则包含当天。</translation>
    </message>
    <message>
      <source>Use to detect</source>
      <translation>用于检测</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>Verdict</source>
      <translation>判定</translation>
    </message>
    <message>
      <source>Verdicts that match no event now: {count}</source>
      <translation>目前没有对应事件的判定：{count}</translation>
    </message>
    <message>
      <source>Vessel id</source>
      <translation>船舶标识</translation>
    </message>
    <message>
      <source>Vessels</source>
      <translation>船舶数</translation>
    </message>
    <message>
      <source>Violations</source>
      <translation>违章</translation>
    </message>
    <message>
      <source>Violations (black edge: confirmed)</source>
      <translation>违章（黑边：已确认）</translation>
    </message>
    <message>
      <source>Voyage</source>
      <translation>航次</translation>
    </message>
    <message>
      <source>Voyages</source>
      <translation>航次</translation>
    </message>
    <message>
      <source>Voyages and stops</source>
      <translation>航次和停泊</translation>
    </message>
    <message>
      <source>Voyages clustered at once</source>
      <translation>单次聚类的航次数</translation>
    </message>
    <message>
      <source>Voyages favour short ferry lines; the others favour the long lanes that many or large ships use.</source>
      <translation>按航次排序偏向短途渡船航线；其他方式偏向众多船舶或大型船舶使用的长通道。</translation>
    </message>
    <message>
      <source>Voyages per day</source>
      <translation>日均航次数</translation>
    </message>
    <message>
      <source>Weighing the verdicts</source>
      <translation>正在权衡判定</translation>
    </message>
    <message>
      <source>What to call the new model in the study's models folder. Left empty, it gets the next free number.</source>
      <translation>新模型在研究的 models 文件夹中的名称。留空则使用下一个可用编号。</translation>
    </message>
    <message>
      <source>Wheels</source>
      <translation>Wheel 文件夹</translation>
    </message>
    <message>
      <source>Whole voyages (GRU auto-encoder)</source>
      <translation>完整航次（GRU 自编码器）</translation>
    </message>
    <message>
      <source>Why</source>
      <translation>依据</translation>
    </message>
    <message>
      <source>Why not complete</source>
      <translation>不完整的原因</translation>
    </message>
    <message>
      <source>Windows cannot load the engine's libraries: install Microsoft's latest Visual C++ Redistributable, then set up again.</source>
      <translation>Windows 无法加载引擎的库：请安装 Microsoft 最新的 Visual C++ 可再发行程序包，然后重新安装引擎。</translation>
    </message>
    <message>
      <source>With a violation</source>
      <translation>有违章</translation>
    </message>
    <message>
      <source>Write the report</source>
      <translation>生成报告</translation>
    </message>
    <message>
      <source>Writes one layer for use in other programs, with its times and verdicts.</source>
      <translation>写出一个图层及其时间和判定，供其他程序使用。</translation>
    </message>
    <message>
      <source>Writes one layer of a result as a shapefile, GeoPackage, GeoJSON or CSV, with its times and the current verdicts.</source>
      <translation>将结果中的一个图层连同其时间和当前判定写为 Shapefile、GeoPackage、GeoJSON 或 CSV。</translation>
    </message>
    <message>
      <source>Writes one self-contained HTML file, ready to print: the data, the map, routes, gates, density, compliance, each confirmed violation, and the settings that reproduce them.</source>
      <translation>写出一个可直接打印的独立 HTML 文件：数据、地图、航路、门线、密度、合规情况、每起已确认的违章，以及复现这些结果的设置。</translation>
    </message>
    <message>
      <source>Writing crossings</source>
      <translation>正在写出过线记录</translation>
    </message>
    <message>
      <source>Writing routes</source>
      <translation>正在写出航路</translation>
    </message>
    <message>
      <source>Writing stops</source>
      <translation>正在写出停泊</translation>
    </message>
    <message>
      <source>Writing the raster</source>
      <translation>正在写出栅格</translation>
    </message>
    <message>
      <source>Year</source>
      <translation>年份</translation>
    </message>
    <message>
      <source>Yellow</source>
      <translation>黄色</translation>
    </message>
    <message>
      <source>Your verdicts are saved, but the map cannot show them: its file is locked.</source>
      <translation>您的判定已保存，但地图无法显示：其文件已被锁定。</translation>
    </message>
    <message>
      <source>Zone</source>
      <translation>管制区</translation>
    </message>
    <message>
      <source>Zone {number}</source>
      <translation>管制区 {number}</translation>
    </message>
    <message>
      <source>Zone; arrows point upstream</source>
      <translation>管制区；箭头指向上游</translation>
    </message>
    <message>
      <source>Zones</source>
      <translation>管制区</translation>
    </message>
    <message>
      <source>Zones with centrelines</source>
      <translation>带中心线的管制区</translation>
    </message>
    <message>
      <source>eps</source>
      <translation>eps</translation>
    </message>
    <message>
      <source>k-distance</source>
      <translation>k-距离</translation>
    </message>
    <message>
      <source>km/h</source>
      <translation>km/h</translation>
    </message>
    <message>
      <source>kn</source>
      <translation>kn</translation>
    </message>
    <message>
      <source>kn/min</source>
      <translation>kn/min</translation>
    </message>
    <message>
      <source>m</source>
      <translation>m</translation>
    </message>
    <message>
      <source>m/s</source>
      <translation>m/s</translation>
    </message>
    <message>
      <source>macOS does not let QGIS's Python load other packages: install Python from python.org, and choose it under Options.</source>
      <translation>macOS 不允许 QGIS 的 Python 加载其他软件包：请从 python.org 安装 Python，并在“选项”中选择它。</translation>
    </message>
    <message>
      <source>min</source>
      <translation>min</translation>
    </message>
    <message>
      <source>over {low:g}</source>
      <translation>{low:g} 以上</translation>
    </message>
    <message>
      <source>s</source>
      <translation>s</translation>
    </message>
    <message>
      <source>under {high:g}</source>
      <translation>{high:g} 以下</translation>
    </message>
    <message>
      <source>{action} (key {key})</source>
      <translation>{action}（按键 {key}）</translation>
    </message>
    <message>
      <source>{file}, the first of {count} files.</source>
      <translation>{file}，共 {count} 个文件中的第一个。</translation>
    </message>
    <message>
      <source>{low:g} to {high:g}</source>
      <translation>{low:g} 至 {high:g}</translation>
    </message>
    <message>
      <source>{low} kn and more</source>
      <translation>{low} kn 及以上</translation>
    </message>
    <message>
      <source>{low} to {high} kn</source>
      <translation>{low} 至 {high} kn</translation>
    </message>
    <message>
      <source>{name}: {count} voyages</source>
      <translation>{name}：{count} 个航次</translation>
    </message>
    <message>
      <source>{shown:,} of {all:,} events shown; {done:,} reviewed.</source>
      <translation>显示 {shown:,} 个事件，共 {all:,} 个；已复核 {done:,} 个。</translation>
    </message>
    <message>
      <source>{shown} of {count} routes, {share} of the traffic</source>
      <translation>{count} 条航路中的 {shown} 条，占交通量的 {share}</translation>
    </message>
    <message>
      <source>°/min</source>
      <translation>°/min</translation>
    </message>
  </context>
</TS>
